/** `sequential` on a server: among one client's calls, and among all the calls of that tool. */
import { Lane } from "../../../base/lane.ts";
import type { Straggler } from "../../../policies/policy.ts";
import type { ToolDefinition } from "../../../tools/definition.ts";

/** The calls of one client that overlap, as those of one turn of its model do. */
interface ClientQueue {
  client: string;
  lane: Lane;
  calls: number;
}

type Work<Value> = (stragglers: Set<Straggler>) => Promise<Value>;

export class Sequencer {
  readonly #byClient = new Map<string, ClientQueue>();
  readonly #toolLanes = new Map<string, Lane>();
  readonly #stragglers = new Map<Straggler, ClientQueue>();

  /** An answered call is exclusive among its client's calls too. */
  async run<Value>(client: string, tool: ToolDefinition, isAnswered: boolean, work: Work<Value>): Promise<Value> {
    const queue = this.#byClient.get(client) ?? { client, lane: new Lane(), calls: 0 };
    this.#byClient.set(client, queue);
    queue.calls++;
    const start = (): Promise<Value> => this.#start(queue, tool, work);
    try {
      if (!tool.options.sequential) return await queue.lane.run(isAnswered, start);
      const toolLane = this.#toolLanes.get(tool.name) ?? new Lane();
      this.#toolLanes.set(tool.name, toolLane);
      return await queue.lane.run(true, () => toolLane.run(true, start));
    } finally {
      if (--queue.calls === 0) this.#byClient.delete(client);
    }
  }

  /** Gives `work` the timed-out calls that could be in its way, and keeps those that it leaves running. */
  async #start<Value>(queue: ClientQueue, { name, options }: ToolDefinition, work: Work<Value>): Promise<Value> {
    const stragglers = new Set<Straggler>();
    for (const [straggler, from] of this.#stragglers) {
      const isSameTool = straggler.name === name && (options.sequential || from.client === queue.client);
      if (from === queue || isSameTool) stragglers.add(straggler);
    }
    try {
      return await work(stragglers);
    } finally {
      for (const straggler of stragglers) {
        if (this.#stragglers.has(straggler)) continue;
        this.#stragglers.set(straggler, queue);
        void straggler.ended.then(() => this.#stragglers.delete(straggler));
      }
    }
  }
}
