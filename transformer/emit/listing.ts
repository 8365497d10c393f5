/** A tool as `toolwright list` shows it. The runtime's own rules lay its options over its spec. */
import {
  isChosen,
  kitOptionsOf,
  type Layer,
  type Layered,
  methodOptionsIn,
  withKitOptions,
  withOwnOptions,
} from "../../runtime/spec/merge.ts";
import type { ToolSpec } from "../../runtime/spec/spec.ts";
import type { ToolRequest } from "../find/findings.ts";
import { literalsOf, storedOptions } from "../find/written-options.ts";

function inKit(tool: Layered | undefined, key: string, layers: readonly Layer[]): Layered | undefined {
  if (!tool || !layers.every((layer) => isChosen(layer, key))) return undefined;
  return withKitOptions(methodOptionsIn(layers, key).reduce(withOwnOptions, tool), kitOptionsOf(layers));
}

/** `undefined` when a kit or a group leaves the tool out. */
export function listedSpec(request: ToolRequest, spec: ToolSpec): ToolSpec | undefined {
  const { mark, added, kitLayers, groups, method } = request;
  const { options: tagged = {}, ...rest } = spec;
  const own = [...(method === undefined ? [] : [mark.decorated]), ...added].map(({ values }) => values);
  const base: Layered = { name: spec.name, description: spec.description, options: tagged as Layer };
  const layers = kitLayers.map((layer) =>
    layer.isTag ? ((storedOptions(layer).options ?? {}) as Layer) : layer.values,
  );
  let tool = inKit(own.reduce(withOwnOptions, base), method ?? "", layers);
  for (const { values } of groups) tool = tool && inKit(tool, tool.name, [values]);
  if (!tool) return undefined;
  const options = literalsOf(tool.options);
  return {
    ...rest,
    name: tool.name,
    description: tool.description,
    ...(Object.keys(options).length > 0 && { options }),
  };
}
