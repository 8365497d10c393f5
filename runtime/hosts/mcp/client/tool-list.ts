/** A server's list of tools under the user's options. A tool that the server has not changed stays the same object. */
import { canonicalJson } from "../../../base/plain-json.ts";
import { plain } from "../../../base/plain-text.ts";
import { invalidOptions, remoteToolChanged, skippedTools } from "../../../errors/mcp.ts";
import { noSuchTool } from "../../../errors/tools.ts";
import { isPlain } from "../../../spec/copy.ts";
import { isChosen, namedKeys } from "../../../spec/merge.ts";
import { BoundTool } from "../../../toolbox/bound-tool.ts";
import { withOptions } from "../../../tools/definition.ts";
import { applyKitOptions } from "../../../tools/kit-options.ts";
import type { KitOptions, ToolOptions } from "../../../tools/tool-options.ts";
import { optionsOf } from "../annotations.ts";
import type { Link } from "./link.ts";
import { portableNames } from "./names.ts";
import type { ChosenOptions, McpListedTool } from "./options.ts";
import { defineRemote, faultOf, isForModel } from "./remote-tool.ts";

const MAX_NAME_CHARS = 64;

interface Entry {
  /** All that the tool was made from. */
  source: string;
  tool: BoundTool;
}

export class ToolList {
  readonly #link: Link;
  readonly #kit: KitOptions;
  readonly #toolOptions: ChosenOptions;
  readonly #warned = new Set<string>();
  /** By the server's names. */
  #entries = new Map<string, Entry>();
  #tools: readonly BoundTool[] = [];
  #listed: readonly unknown[];

  /** Throws for options that do not fit the server's first list. */
  constructor(link: Link, kit: KitOptions, toolOptions: ChosenOptions) {
    this.#link = link;
    this.#kit = kit;
    this.#toolOptions = toolOptions;
    this.#listed = link.listed;
    // A misspelt name would lose a pause, or expose a tool.
    const keys = link.listed.map((entry) => String(Object(entry).name));
    const named = [...Object.keys(toolOptions), ...(namedKeys(kit) ?? []), ...(kit.exclude ?? [])];
    const unknown = named.find((key) => !keys.includes(key));
    if (unknown !== undefined) throw noSuchTool("the MCP server", unknown, keys);
    this.#read((_, error) => {
      throw error;
    });
  }

  /** The same array until the server's list changes. */
  get tools(): readonly BoundTool[] {
    if (this.#listed === this.#link.listed) return this.#tools;
    this.#listed = this.#link.listed;
    this.#read((key, error) => `${JSON.stringify(key)}: ${Object(error).message}`);
    return this.#tools;
  }

  /** `explain` gives the reason for leaving out a tool whose options failed. */
  #read(explain: (key: string, error: unknown) => string): void {
    const skipped: string[] = [];
    const byKey = new Map<string, McpListedTool>();
    for (const entry of this.#listed.filter(isForModel) as McpListedTool[]) {
      const fault = faultOf(entry);
      if (!fault) byKey.set(entry.name, { ...entry, inputSchema: entry.inputSchema ?? {} });
      else if (isChosen(this.#kit, Object(entry).name)) skipped.push(fault);
    }
    const names = portableNames([...byKey.keys()], /[^\w-]/gu, MAX_NAME_CHARS - (this.#kit.prefix?.length ?? 0));
    const entries = new Map<string, Entry>();
    for (const [key, listed] of byKey) {
      if (!isChosen(this.#kit, key)) continue;
      try {
        entries.set(key, this.#entryFor(listed, names.get(key) as string));
      } catch (error) {
        // A schema can be nested more deeply than the stack allows.
        skipped.push(error instanceof RangeError ? `${JSON.stringify(key)} is too deep` : explain(key, error));
      }
    }
    this.#entries = entries;
    this.#tools = [...entries.values()].map(({ tool }) => tool);
    const news = skipped.filter((reason) => !this.#warned.has(reason));
    for (const reason of news) this.#warned.add(reason);
    if (news.length > 0) console.warn(plain(skippedTools(this.#link.label, news)));
  }

  #entryFor(listed: McpListedTool, name: string): Entry {
    const key = listed.name;
    const source = canonicalJson([name, listed]);
    const known = this.#entries.get(key);
    if (known?.source === source) return known;

    const { include, exclude, methods, ...defaults } = this.#kit;
    const own = this.#optionsFor(listed);
    const stated = optionsOf(listed);
    // A server's word is no reason to repeat a call whose outcome is unknown.
    const chosen = { ...own, ...methods?.[key] };
    const wantsRetries = chosen.idempotent || (chosen.readOnly && !stated.idempotent);
    if ((stated.idempotent || stated.readOnly) && !wantsRetries) stated.maxRetries = 0;
    const overruled = wantsRetries ? Object.keys(defaults) : Object.keys(defaults).filter((it) => it !== "maxRetries");
    for (const option of overruled) Reflect.deleteProperty(stated, option);

    const remote = defineRemote(this.#link, listed, name, () => this.#requireUnchanged(key, tool));
    const define = (): ReturnType<typeof withOptions> => withOptions({ ...remote, options: stated }, own);
    const layer = methods ? { ...defaults, methods: { [key]: methods[key] ?? {} } } : defaults;
    const [definition] = applyKitOptions([layer], { name: "the MCP server", keys: [key], define });
    const tool: BoundTool = new BoundTool(definition as ReturnType<typeof define>);
    return { source, tool };
  }

  #optionsFor(listed: McpListedTool): ToolOptions {
    const chosen = this.#toolOptions;
    if (typeof chosen === "function") {
      const options = chosen(structuredClone(listed)) ?? {};
      // A promise or a boolean would pass for no options, and lose a pause.
      if (isPlain(options)) return options;
      throw invalidOptions("connectMcp", '"toolOptions" must return an object of options, and cannot be async.');
    }
    return (Object.hasOwn(chosen, listed.name) && chosen[listed.name]) || {};
  }

  /** A run keeps the tools that it began with. Where a pause is at stake, it may not call one that has changed since. */
  #requireUnchanged(key: string, tool: BoundTool): void {
    if (this.tools.includes(tool)) return;
    if (tool.pause || this.#entries.get(key)?.tool.pause) throw remoteToolChanged();
  }
}
