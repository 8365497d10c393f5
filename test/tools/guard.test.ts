/** A function that pauses never runs unasked during another tool's call, however the code around it is arranged. */
import { AsyncResource } from "node:async_hooks";
import { execFile } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { stat } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect, createServer as createTcpServer, Socket } from "node:net";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { Agent, defineTool, type ToolContext, ToolKit, tool, toolsOf } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { Gateway, Ledger, paid, refundElsewhere } from "./guarded.ts";
import { byName, fault, gate, only } from "./support.ts";

beforeEach(() => {
  paid.length = 0;
});

/** Refund. @tool({ requiresConfirmation: true }) */
function refund(cents: number): number {
  return paid.push(cents);
}

/** Refund. @tool({ requiresConfirmation: true }) */
const refundLater = async (cents: number) => paid.push(cents);

/** Refund. @tool({ userInputFields: ["cents"] }) */
const refundAsked = (cents: number) => {
  paid.push(cents);
};

/** Refund. @tool({ externalExecution: true }) */
async function* refundInSteps(cents: number) {
  yield paid.push(cents);
}

const logged =
  <Values extends unknown[], Result>(fn: (...values: Values) => Result) =>
  (...values: Values): Result =>
    fn(...values);

const retried =
  <Values extends unknown[], Result>(fn: (...values: Values) => Result) =>
  async (...values: Values): Promise<Awaited<Result>> => {
    try {
      return await fn(...values);
    } catch {
      return await fn(...values);
    }
  };

/** Refund. @tool({ requiresConfirmation: true }) */
const refundMade = logged((cents: number) => paid.push(cents));

/** Refund. */
function unmarked(cents: number): number {
  return paid.push(cents);
}
const wrapped = tool(unmarked, { requiresConfirmation: ({ cents }) => cents > 0 });

class Till extends ToolKit {
  /** Pay. */
  @tool({ requiresConfirmation: ({ cents }) => cents > 0 })
  pay(cents: number) {
    paid.push(cents);
  }
}

class OpenTill extends ToolKit {
  /** Pay. */
  @tool
  pay(cents: number) {
    paid.push(cents);
  }
  /** Pay. */
  @tool
  payByArrow = (cents: number) => paid.push(cents);
  /** Pay. */
  @tool
  payByWrapper = logged((cents: number) => paid.push(cents));
}

class Safe extends OpenTill {
  constructor() {
    super({ requiresConfirmation: true });
  }
}

/** @tool({ requiresConfirmation: true }) */
class Vault {
  /** Pay. */
  pay(cents: number) {
    paid.push(cents);
  }
}

class Plain {
  /** Pay. */
  pay(cents: number) {
    paid.push(cents);
  }
}

class Computed extends ToolKit {
  /** Pay. */
  @tool({ requiresConfirmation: paid.length >= 0 })
  pay(cents: number) {
    paid.push(cents);
  }
}

const shelf = {
  /** Pay. @tool({ requiresConfirmation: true }) */
  pay(cents: number) {
    paid.push(cents);
  },
};

const helper = () => refund(1);
const ops: { refund(cents: number): unknown } = { refund };
const table = new Map<string, (cents: number) => unknown>([["refund", refund]]);
const [plain, openTill, ledger, gateway] = [new Plain(), new OpenTill(), new Ledger(), new Gateway()];
const boundEarly = plain.pay.bind(plain);
const confirmedPlain = tool(plain, { requiresConfirmation: true });
tool(openTill, { methods: { pay: { requiresConfirmation: true } } });
tool(ledger, { requiresConfirmation: true });
tool(gateway.charge, { requiresConfirmation: true });

class Service {
  constructor(private readonly payments: { refund(cents: number): unknown }) {}
  cancel() {
    return this.payments.refund(1);
  }
  get total() {
    return refund(1);
  }
  static run() {
    return refund(1);
  }
}

const later = (schedule: (work: () => void) => unknown) =>
  new Promise<void>((resolve) => schedule(resolve)).then(helper);

const inCallback = (schedule: (work: () => void) => unknown) =>
  new Promise((resolve, reject) =>
    schedule(() => {
      try {
        resolve(refund(1));
      } catch (error) {
        reject(error);
      }
    }),
  );

const REFACTORINGS: Record<string, () => unknown> = {
  "a helper": helper,
  "a helper's helper": () => helper(),
  "a function of another module": () => refundElsewhere(1),
  "a dynamic import": async () => (await import("./guarded.ts")).refundElsewhere(1),
  "an object of operations": () => ops.refund(1),
  "a field typed as an interface": () => new Service(ops).cancel(),
  "a getter": () => new Service(ops).total,
  "a static method": () => Service.run(),
  "a table": () => table.get("refund")?.(1),
  "a computed key": () => Reflect.get(ops, "re" + "fund")(1),
  "a list of steps": () => [refund].map((step) => step(1)),
  "a callback of map": () => [1].map(refund),
  "a default parameter": (pay = refund) => pay(1),
  "a bound copy": refund.bind(null, 1),
  call: () => refund.call(null, 1),
  "Reflect.apply": () => Reflect.apply(refund, null, [1]),
  "a proxy": () => new Proxy(refund, {})(1),
  "a decorator": () => logged(refund)(1),
  "two decorators": () => retried(logged(refund))(1),
  promisify: () => promisify((done: (error: null, count: number) => void) => done(null, refund(1)))(),
  "code after an await": async () => {
    await sleep(1);
    return refund(1);
  },
  "a promise's callback": () => Promise.resolve(1).then(refund),
  "Promise.all": () => Promise.all([1, 2].map(refundLater)),
  // biome-ignore lint/suspicious/noThenProperty: query builders run when they are awaited
  "a thenable": () => ({ then: (resolve: (count: number) => void) => resolve(refund(1)) }),
  "a timer": () => inCallback((work) => setTimeout(work, 1)),
  setImmediate: () => inCallback(setImmediate),
  nextTick: () => inCallback(process.nextTick),
  "a microtask": () => later(queueMicrotask),
  "an event listener": () => new EventEmitter().on("pay", refund).emit("pay", 1),
  "a stream": () => Readable.from([1]).map(refund).toArray(),
  "a generator": function* () {
    yield 0;
    yield refund(1);
  },
  "an async generator": async function* () {
    await sleep(1);
    yield refund(1);
  },
  "a generator that pauses": () => refundInSteps(1),
  "a function that asks for input": () => refundAsked(1),
  "a function that a call made": () => refundMade(1),
  "what tool(fn, options) returned": () => wrapped(1),
  "the function behind tool(fn, options)": () => unmarked(1),
  "a decorated method": () => new Till().pay(1),
  "a method without its object": () => Till.prototype.pay.call(undefined, 1),
  "a method under a computed option": () => new Computed().pay(1),
  "a kit's pause from super(...)": () => new Safe().pay(1),
  "an arrow member under it": () => new Safe().payByArrow(1),
  "a wrapped member under it": () => new Safe().payByWrapper(1),
  "a kit's pause from new": () => new OpenTill({ requiresConfirmation: true }).pay(1),
  "a method's pause from new": () => new OpenTill({ methods: { pay: { externalExecution: true } } }).pay(1),
  "a class tag": () => new Vault().pay(1),
  "an override that calls super": () => new (class extends (Vault as new () => Plain) {})().pay(1),
  "an object literal": () => shelf.pay(1),
  "tool(instance, options)": () => plain.pay(1),
  "a copy that was bound before that": () => boundEarly(1),
  "tool(kit, { methods })": () => openTill.pay(1),
  "tool(instance, options) on a class of another module": () => ledger.post(1),
  "tool(instance.method, options)": () => gateway.charge(1),
};

/** The build cannot see what `work` is. */
const toolThatRuns = (work: () => unknown, options = {}) =>
  defineTool({ name: "cancel", description: "Cancel.", run: () => work(), ...options });

describe.each(Object.entries(REFACTORINGS))("reached by %s", (_, work) => {
  test("it is refused, and runs once the tool states a pause or none", async () => {
    await expect(toolThatRuns(work).call()).rejects.toEqual(fault("lost-pause", 'a call of "cancel"'));
    expect(paid).toEqual([]);
    await toolThatRuns(work, { requiresConfirmation: false }).call();
    const once = paid.length;
    await toolThatRuns(work, { requiresConfirmation: true }).call({}, { answer: { approve: true } });
    expect([once > 0, paid.length]).toEqual([true, once * 2]);
  });
});

const LEFT_RUNNING: Record<string, (work: () => void) => unknown> = {
  "a timer": (work) => setTimeout(work, 5),
  "a timer's timer": (work) => setTimeout(() => setTimeout(work, 1), 5),
  "a promise": (work) => sleep(5).then(work),
  "a file's callback": (work) => setTimeout(() => stat(".", work), 5),
  "a child process": (work) => execFile(process.execPath, ["-v"], work),
  "a promise that an interval settles": (work) => {
    const { open, opened } = gate();
    const timer = setInterval(open, 5);
    void opened.then(() => clearInterval(timer)).then(work);
  },
};

test.each(Object.entries(LEFT_RUNNING))(
  "%s that the tool does not await is refused after the call",
  async (_, start) => {
    const outcomeUnder = async (options = {}) => {
      const { open, opened } = gate<unknown>();
      await toolThatRuns(() => void start(() => void inCallback((work) => work()).then(open, open)), options).call();
      return opened;
    };
    expect(await outcomeUnder()).toEqual(fault("lost-pause", 'a call of "cancel"'));
    expect(paid).toEqual([]);
    expect(await outcomeUnder({ requiresConfirmation: false })).toBe(1);
  },
);

describe("what must still run", () => {
  test("your own code, also while a call is under way", async () => {
    const { open, opened } = gate();
    const calling = toolThatRuns(() => opened).call();
    await sleep(1);
    refund(1);
    new Safe().pay(2);
    wrapped(3);
    ledger.post(4);
    open();
    await calling;
    expect(paid).toEqual([1, 2, 3, 4]);
  });

  test("a server that a call started, once that call has ended", async () => {
    const server = createServer((_, response) => response.end(String(refund(1))));
    onTestFinished(() => void server.close());
    await toolThatRuns(() => once(server.listen(0, "127.0.0.1"), "listening")).call();
    const { port } = server.address() as AddressInfo;
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe("1");
  });

  test("the callbacks of a connection that a call opened", async () => {
    const echo = createTcpServer((socket) => socket.pipe(socket)).listen(0, "127.0.0.1");
    await once(echo, "listening");
    let connection = new Socket();
    onTestFinished(() => void [connection.destroy(), echo.close()]);
    await toolThatRuns(async () => {
      connection = connect((echo.address() as AddressInfo).port, "127.0.0.1");
      await once(connection, "connect");
    }).call();
    await inCallback((work) => connection.once("data", () => sleep(1).then(work)).write("ping"));
    expect(paid).toEqual([1]);
  });

  test("a queue that a call started, for the jobs of your own code", async () => {
    const jobs: (() => void)[] = [];
    await toolThatRuns(() => {
      const timer = setInterval(() => jobs.pop()?.(), 1);
      onTestFinished(() => clearInterval(timer));
    }).call();
    await inCallback((job) => jobs.push(job));
    expect(paid).toEqual([1]);
  });

  test("your own bound job, in a queue that starts each job from the one before", async () => {
    const jobs: (() => void)[] = [];
    const calling = toolThatRuns(() => sleep(5).then(() => jobs.pop()?.())).call();
    await inCallback((job) => jobs.push(AsyncResource.bind(job)));
    await calling;
    expect(paid).toEqual([1]);
  });

  test("tool.call with an answer, inside another tool's call", async () => {
    const inner = [only(refund), only(new Till()), only(confirmedPlain)];
    await toolThatRuns(async () => {
      for (const each of inner) await each.call({ cents: 1 }, { answer: { approve: true } });
    }).call();
    expect(paid).toEqual([1, 1, 1]);
  });

  test("the approved call of an Agent that a tool runs", async () => {
    const model = scriptedModel([[{ tool: "refund", args: { cents: 5 } }], "Done."]);
    const agent = new Agent(model, { tools: [refund] });
    await toolThatRuns(() => agent.do("Refund.", { onPending: () => ({ approve: true }) })).call();
    expect(paid).toEqual([5]);
  });

  test("the same function or method as a tool with no pause", async () => {
    await only(tool(unmarked, { name: "trusted" })).call({ cents: 1 });
    await byName(toolsOf(plain), "pay").call({ cents: 2 });
    await byName(toolsOf(ledger), "post").call({ cents: 3 });
    await only(tool(refund, { requiresConfirmation: false })).call({ cents: 4 });
    expect(paid).toEqual([1, 2, 3, 4]);
  });

  test("a method that does not pause on its own object", async () => {
    await toolThatRuns(() => [new OpenTill().pay(1), new Plain().pay(2), openTill.payByArrow(3)]).call();
    expect(paid).toEqual([1, 2, 3]);
  });
});

test("a tool that only has the same name is refused", async () => {
  const run: () => unknown = REFACTORINGS["the function behind tool(fn, options)"] as () => unknown;
  class Desk {
    /** Refund. */
    unmarked() {
      return run();
    }
  }
  await expect(only(tool(new Desk(), {})).call()).rejects.toEqual(fault("lost-pause"));
});

test("a call that outlives its timeout is still guarded", async () => {
  const { open, opened } = gate<unknown>();
  const slow = async ({ signal }: ToolContext) => {
    await once(signal, "abort");
    await sleep(5);
    await inCallback(setImmediate).then(open, open);
  };
  const made = defineTool({ name: "slow", description: "Slow.", timeout: "5ms", run: (_, context) => slow(context) });
  await expect(made.call()).rejects.toEqual(fault("timeout"));
  expect(await opened).toEqual(fault("lost-pause"));
});

test("a guarded instance is still one tool when it is listed twice", () => {
  const list = () => tool(ledger, { requiresConfirmation: true });
  expect(toolsOf([list(), list()])).toHaveLength(1);
  expect(Object.keys(ledger)).toEqual([]);
});
