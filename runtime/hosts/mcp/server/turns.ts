/** `sequential` on a server: among one client's calls, and among all the calls of that tool. */
import { Lane } from "../../../base/lane.ts";
import type { Straggler } from "../../../policies/policy.ts";
import type { ToolDefinition } from "../../../tools/definition.ts";

/** The calls of one client that overlap, as those of one turn of its model do. */
interface Turn {
  client: string;
  lane: Lane;
  calls: number;
}

type Work<Value> = (stragglers: Set<Straggler>) => Promise<Value>;

export class Turns {
  readonly #byClient = new Map<string, Turn>();
  readonly #toolLanes = new Map<string, Lane>();
  readonly #stragglers = new Map<Straggler, Turn>();

  /** An answered call is exclusive among its client's calls too. */
  async run<Value>(client: string, tool: ToolDefinition, isAnswered: boolean, work: Work<Value>): Promise<Value> {
    const turn = this.#byClient.get(client) ?? { client, lane: new Lane(), calls: 0 };
    this.#byClient.set(client, turn);
    turn.calls++;
    const start = (): Promise<Value> => this.#start(turn, tool, work);
    try {
      if (!tool.options.sequential) return await turn.lane.run(isAnswered, start);
      const toolLane = this.#toolLanes.get(tool.name) ?? new Lane();
      this.#toolLanes.set(tool.name, toolLane);
      return await turn.lane.run(true, () => toolLane.run(true, start));
    } finally {
      if (--turn.calls === 0) this.#byClient.delete(client);
    }
  }

  /** Gives `work` the timed-out calls that could be in its way, and keeps those that it leaves running. */
  async #start<Value>(turn: Turn, { name, options }: ToolDefinition, work: Work<Value>): Promise<Value> {
    const stragglers = new Set<Straggler>();
    for (const [straggler, from] of this.#stragglers) {
      const isSameTool = straggler.name === name && (options.sequential || from.client === turn.client);
      if (from === turn || isSameTool) stragglers.add(straggler);
    }
    try {
      return await work(stragglers);
    } finally {
      for (const straggler of stragglers) {
        if (this.#stragglers.has(straggler)) continue;
        this.#stragglers.set(straggler, turn);
        void straggler.ended.then(() => this.#stragglers.delete(straggler));
      }
    }
  }
}
