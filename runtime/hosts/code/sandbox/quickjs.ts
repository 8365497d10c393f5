/** One program in a QuickJS instance of its own, on the thread that calls it. */
import { Intrinsics, type JSValueHandle, QuickJS } from "quickjs-wasi";
import { transform } from "sucrase";
import { sleep } from "../../../base/abort.ts";
import {
  type Input,
  type Sandbox,
  type SandboxUpdate,
  type Settlement,
  type Start,
  type Stop,
  stoppedUpdate,
} from "./port.ts";
import { PRELUDE } from "./prelude.ts";

const FILE = "program";

/** Between batches of promise jobs, the thread serves its other work. */
const JOBS_PER_BATCH = 2000;

const MAX_MESSAGE_CHARS = 4000;
const MAX_NAME_CHARS = 100;
const MAX_UNHANDLED = 5;

/** Both would let a replay differ from the first run. */
const INTRINSICS = Intrinsics.ALL & ~Intrinsics.WEAK_REF & ~Intrinsics.PERFORMANCE;

export interface Engine {
  wasm: object;
  /** Set where the thread also serves the runs, which then get a turn before each result. */
  sharesThread?: true;
  /** For a host whose clock stands still while code runs: how long a tick, about 10,000 operations, is taken to last. */
  msPerTick?: number;
}

function lineIn(stack: unknown): number | undefined {
  const [, line] = new RegExp(`\\b${FILE}:(\\d+)`).exec(String(stack)) ?? [];
  return line === undefined ? undefined : Number(line);
}

/** A function expression with no types, whose lines are those of `code`. */
function compile(code: string): string {
  const source = `(async () => { "use strict"; ${code}\n})`;
  return transform(source, { transforms: ["typescript"], disableESTransforms: true, keepUnusedImports: true }).code;
}

/** A program can ask for any name. Every real one passes unchanged. */
const storable = (tool: string): string => tool.slice(0, MAX_NAME_CHARS).replace(/[\p{Cc}\p{Cs}]/gu, "?");

const textOf = (handle: JSValueHandle | undefined): string | undefined =>
  handle?.isString ? handle.toString() : undefined;

export class QuickJsSandbox implements Sandbox {
  readonly #engine: Engine;
  /** By the promise's identity. Each is held, so that no other can take its identity. */
  readonly #rejections = new Map<number, { promise: JSValueHandle; reason: JSValueHandle }>();
  #vm!: QuickJS;
  #prelude!: JSValueHandle;
  #limits!: Start["limits"];
  #update = stoppedUpdate({ reason: "thrown" });
  #nanoseconds = 0n;
  #deadline = Number.POSITIVE_INFINITY;
  #remainingMs = 0;
  #ticks = 0;
  #calls = 0;
  #argumentChars = 0;
  #outputChars = 0;
  #isClosed = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async advance(input: Input): Promise<SandboxUpdate> {
    const update: SandboxUpdate = { calls: [], logs: [], unhandled: [], remainingMs: 0 };
    this.#update = update;
    if ("code" in input) await this.#create(input);
    else if (this.#engine.sharesThread) await sleep(0);
    this.#nanoseconds = BigInt(input.time) * 1_000_000n;
    this.#compute(() => ("code" in input ? this.#start(input.code) : this.#settle(input)));
    while (this.#compute(() => this.#vm.executePendingJobs(JOBS_PER_BATCH)) === JOBS_PER_BATCH) {
      await sleep(0);
    }
    this.#compute(() => {
      for (const { reason } of this.#rejections.values()) {
        if (update.unhandled.push(this.#describe(reason)) === MAX_UNHANDLED) break;
      }
    });
    update.remainingMs = this.#remainingMs;
    return update;
  }

  close(): void {
    this.#isClosed = true;
    this.#vm?.dispose();
  }

  async #create({ seed, limits }: Start): Promise<void> {
    this.#limits = limits;
    this.#remainingMs = limits.computeMs;
    // QuickJS seeds `Math.random` from the clock as it starts.
    this.#nanoseconds = BigInt(seed) * 1000n;
    this.#vm = await QuickJS.create({
      wasm: this.#engine.wasm,
      memoryLimit: limits.memoryBytes,
      intrinsics: INTRINSICS,
      timezoneOffset: 0,
      interruptHandler: () => this.#mustStop(),
      onUnhandledRejection: this.#noteRejection.bind(this),
      wasi: (memory: { buffer: ArrayBuffer }) => ({
        clock_time_get: (_clock: number, _precision: bigint, address: number) => {
          new DataView(memory.buffer).setBigUint64(address, this.#nanoseconds, true);
          return 0;
        },
      }),
    });
  }

  #start(code: string): void {
    const vm = this.#vm;
    const callbacks = [
      vm.newFunction("onCall", (tool, input) => vm.newNumber(this.#call(textOf(tool), textOf(input)))),
      this.#callback("onLog", (text) => this.#log(textOf(text) ?? "")),
      this.#callback("onReturn", (text) => this.#return(textOf(text))),
      this.#callback("onThrow", (error) => this.#stop(this.#describe(error))),
    ];
    this.#prelude = vm.callFunction(vm.evalCode(PRELUDE, "prelude"), vm.undefined, ...callbacks);
    let program: JSValueHandle;
    try {
      program = vm.evalCode(compile(code), FILE);
    } catch (error) {
      const { message, loc, stack } = Object(error);
      // The column in the message counts our wrapper.
      this.#stop({ reason: "syntax", message: message.replace(/ \(\d+:\d+\)$/, ""), line: loc?.line ?? lineIn(stack) });
      return;
    }
    this.#invoke("run", program);
  }

  #settle({ call, value, error }: Settlement): void {
    const vm = this.#vm;
    const texts = [value, error].map((text) => (text === undefined ? vm.undefined : vm.newString(text)));
    const args = [vm.newNumber(call), ...texts];
    this.#invoke("settle", ...args);
    for (const handle of args) if (handle !== vm.undefined) handle.dispose();
  }

  /** Runs `work` on the program's time. Nothing, if the program has stopped before it or in it. */
  #compute<Value>(work: () => Value): Value | undefined {
    if (this.#update.stop || this.#isClosed) return undefined;
    this.#deadline = performance.now() + this.#remainingMs;
    try {
      return work();
    } catch (error) {
      const { name, message, stack } = Object(error);
      const stop = this.#stop(
        /memory/i.test(message) ? { reason: "memory" } : { reason: "thrown", message: `${name}: ${message}` },
      );
      // An interrupt has the line of the last call, which may be far from the loop.
      if (stop.reason !== "compute") stop.line ??= lineIn(stack);
      return undefined;
    } finally {
      this.#remainingMs = this.#deadline - performance.now();
      if (this.#remainingMs < 0 && !this.#update.returned) this.#stop({ reason: "compute" });
    }
  }

  #mustStop(): boolean {
    const countedMs = ++this.#ticks * (this.#engine.msPerTick ?? 0);
    if (performance.now() > this.#deadline || countedMs > this.#limits.computeMs) this.#stop({ reason: "compute" });
    return !!this.#update.stop;
  }

  /** The first reason stands. The program is interrupted at its next tick, and is not heard until then. */
  #stop(stop: Stop): Stop {
    this.#update.stop ??= stop;
    return this.#update.stop;
  }

  #call(tool = "", input = ""): number {
    this.#calls++;
    this.#argumentChars += tool.length + input.length;
    if (this.#calls > this.#limits.calls) this.#stopHere("calls");
    if (this.#argumentChars > this.#limits.argumentChars) this.#stopHere("arguments");
    if (!this.#update.stop) this.#update.calls.push({ tool: storable(tool), input });
    return this.#calls;
  }

  #log(text: string): void {
    if (this.#fitsOutput(text)) this.#update.logs.push(text);
  }

  #return(text: string | undefined): void {
    if (this.#fitsOutput(text ?? "")) this.#update.returned = { text };
  }

  #fitsOutput(text: string): boolean {
    if (this.#update.stop) return false;
    this.#outputChars += text.length + 1;
    if (this.#outputChars <= this.#limits.outputChars) return true;
    // Its start shows the model the shape of what it should have filtered.
    this.#update.logs.push(text.slice(0, MAX_MESSAGE_CHARS));
    this.#stopHere("output");
    return false;
  }

  #stopHere(reason: Stop["reason"]): void {
    if (this.#update.stop) return;
    this.#stop({ reason }).line = lineIn(textOf(this.#vm.evalCode("new Error().stack")));
  }

  #noteRejection(promise: JSValueHandle, reason: JSValueHandle, isHandled: boolean): void {
    const { identity } = promise;
    for (const handle of Object.values(this.#rejections.get(identity) ?? {})) handle.dispose();
    if (isHandled) this.#rejections.delete(identity);
    else this.#rejections.set(identity, { promise: promise.dup(), reason: reason.dup() });
  }

  #describe(error: JSValueHandle): Stop {
    const [message, stack] = JSON.parse(this.#invoke("describe", error) ?? "[]");
    return { reason: "thrown", message: String(message).slice(0, MAX_MESSAGE_CHARS), line: lineIn(stack) };
  }

  /** Calls a function of the prelude, and gives its text. */
  #invoke(name: string, ...args: JSValueHandle[]): string | undefined {
    const vm = this.#vm;
    return this.#prelude.getProp(name).consume((fn) => vm.callFunction(fn, vm.undefined, ...args).consume(textOf));
  }

  #callback(name: string, take: (value: JSValueHandle) => void): JSValueHandle {
    return this.#vm.newFunction(name, (value) => {
      take(value ?? this.#vm.undefined);
      return this.#vm.undefined;
    });
  }
}
