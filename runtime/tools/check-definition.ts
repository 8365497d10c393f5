/** The checks on a whole tool that only the runtime can make, once every layer of options is known. */

import { optionError } from "../errors/tools.ts";
import { narrowingOf } from "../spec/merge.ts";
import { userFields, withoutFields } from "../spec/model-view.ts";
import { didYouMean } from "../spec/nearest.ts";
import { TOOL_NAME } from "../spec/options.ts";
import { fitStrict } from "../spec/strict.ts";
import { type ToolDefinition, validOptions } from "./definition.ts";

function scopeFault({ options, spec, owner, takesContext }: ToolDefinition): string | undefined {
  if (!options.cacheResults || options.cacheScope !== undefined) return undefined;
  if (options.fixed) return 'It is cached and has "fixed" values. Set "cacheScope" to say who may share results.';
  if (takesContext || spec?.parameters.some((source) => Object(source).inject === "context")) {
    return 'It is cached and takes a ToolContext. Set "cacheScope" to say who may share results.';
  }
  if ((options.cacheDir || options.cacheStore) && (owner || !spec || spec.closure)) {
    return 'Other processes cannot tell its instance or closure from another. Set "cacheScope" to name it.';
  }
  return undefined;
}

function faultOf(definition: ToolDefinition): string | undefined {
  const { name, description, schema, options } = definition;
  if (!TOOL_NAME.test(name ?? "")) return 'Its "name", with any prefix, must be 1 to 64 ASCII letters, digits, _ or -.';
  if (!description) return 'It has no description. Set "description".';
  if (narrowingOf(options) !== definition.spec?.narrowed) {
    return 'Only the build can apply "pick", "omit", "fixed" and "describe". Write them as literals where the function is first made a tool, or wrap it in a function of your own.';
  }
  const hidden = userFields(schema, options);
  const unknown = hidden.find((field) => !Object.hasOwn(schema.properties ?? {}, field));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, Object.keys(schema.properties ?? {}));
    return `"userInputFields" names "${unknown}", which is none of its arguments.${hint}`;
  }
  const obstacle = options.strict && fitStrict(withoutFields(schema, hidden)).obstacles[0];
  if (obstacle) return `Strict mode cannot express ${obstacle.what} at "${obstacle.path}". Remove "strict".`;
  return scopeFault(definition);
}

export function checkDefinition(definition: ToolDefinition): void {
  if (Object.keys(definition.options).length > 0) validOptions(definition.options, "tool", definition.name);
  const fault = faultOf(definition);
  if (fault) throw optionError(definition.name, fault);
}
