/** Generated programs, paused and resumed at random, against the same programs in plain JavaScript with no pause. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { codeMode } from "../../runtime/hosts/code/index.ts";
import { defineTool, ToolError } from "../../runtime/index.ts";
import { settle } from "../tools/support.ts";
import { programming, stored } from "./support.ts";

const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3, depthSize: "xlarge" },
    fc.record({
      tool: fc.constantFrom("read", "pay", "pay", "write"),
      fails: fc.constantFrom(false, false, false, true),
    }),
    fc.record({
      kind: fc.constantFrom("series", "all", "all", "race", "any"),
      isCaught: fc.constantFrom(true, true, false),
      parts: fc.array(tie("node"), { minLength: 2, maxLength: 3 }),
    }),
  ),
}));

/** Each call takes the number of results so far, so any other order of completion gives other arguments. */
function programOf(nodes): string {
  let sites = 0;
  const write = ({ tool, fails, kind, isCaught, parts }) => {
    if (tool) return `call("${tool}", ${++sites}, ${fails})`;
    const calls = parts.map(write);
    const joined =
      kind === "series" ? `(async () => [${calls.map((call) => `await ${call}`)}])()` : `Promise.${kind}([${calls}])`;
    return isCaught ? `${joined}.catch(() => "caught")` : joined;
  };
  return `const heard = [];
    const call = (tool, site, fails) =>
      tools[tool]({ site, fails, after: heard.length }).finally(() => heard.push(site));
    return [await Promise.all([${nodes.map(write)}]), heard];`;
}

const resultOf = ({ site, after }) => ({ site, nested: { z: after, a: 1 } });

/** Runs `code` on this engine, and ends its calls in the order and the way that `endings` says. */
async function uninterrupted(code: string, endings) {
  const open = new Map();
  const call = (args) => new Promise((resolve, reject) => open.set(args.site, { args, resolve, reject }));
  let outcome: string | undefined;
  new Function("tools", `return (async () => {${code}})()`)({ read: call, pay: call, write: call }).then(
    (value) => (outcome = JSON.stringify(value)),
    () => (outcome = "failed"),
  );
  for (const { args, status } of endings) {
    const made = open.get(args.site);
    expect(made.args).toEqual(args);
    if (status === "done") made.resolve(resultOf(args));
    else made.reject(new Error());
    await settle();
    if (outcome === "failed") break;
  }
  return outcome;
}

test("after any resumes, each call ran at most once, as it was shown, and the result is that of one run", async () => {
  const seen = { resumes: 0, denials: 0, failures: 0, results: 0 };
  const programs = fc.array(node, { minLength: 1, maxLength: 3 }).map(programOf);
  const property = fc.asyncProperty(programs, fc.infiniteStream(fc.noBias(fc.nat(11))), async (code, dice) => {
    const roll = () => dice.next().value;
    const [ran, approved, endings] = [[], [], []];
    const input = z.object({ site: z.number(), fails: z.boolean(), after: z.number() });
    const make = (name, options = {}) => {
      const run = async (args) => {
        ran.push({ name, args });
        for (let ticks = roll(); ticks > 0; ticks--) await settle();
        if (args.fails) throw new ToolError("It failed.");
        return resultOf(args);
      };
      return defineTool({ name, description: "A tool.", input, run, ...options });
    };
    const onEvent = (event) => {
      if (event.type === "tool-result" && event.parent && event.reason !== "aborted") endings.push(event);
    };
    // Each resume has new tools and a new Agent, as another process would.
    const deploy = () => {
      const tools = [make("read"), make("pay", { requiresConfirmation: true }), make("write", { sequential: true })];
      return programming(codeMode(tools, { limits: { concurrentCalls: 1 + (roll() % 4) } }), code);
    };

    let current = deploy();
    let run = await current.agent.run("Go.", { onEvent });
    while (run.status === "paused") {
      const answers = {};
      for (const { id, args } of run.pending.filter(() => roll() < 7)) {
        const isDenied = roll() < 2;
        answers[id] = isDenied ? { deny: "No." } : { approve: true };
        if (isDenied) seen.denials++;
        else approved.push(args);
      }
      current = deploy();
      run = await current.agent.resume(stored(run.state), answers, { onEvent });
      seen.resumes++;
    }

    expect(new Set(ran.map(({ args }) => args.site)).size).toBe(ran.length);
    expect(ran.filter(({ name }) => name === "pay").map(({ args }) => args)).toEqual(approved);
    const [expected, told] = [await uninterrupted(code, endings), current.told()];
    seen[expected === "failed" ? "failures" : "results"]++;
    if (expected !== "failed") return void expect(told).toBe(expected);
    expect(told).toContain("The program failed");
    const [, effects = ""] = /already taken effect.*((?:\n- .*)+)/.exec(told) ?? [];
    const succeeded = ran.filter(({ args }) => !args.fails).map(({ name, args }) => `${name}(${JSON.stringify(args)})`);
    expect(effects.split("\n- ").slice(1).sort()).toEqual(succeeded.sort());
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 17), numRuns: Number(process.env.RUNS ?? 40) });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(5);
});
