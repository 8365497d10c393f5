import { describe, expect, test } from "vitest";
import { setMaximum, THROW_SITE } from "../routes/all-forms.ts";
import { eventually, Sandbox } from "../routes/sandbox.ts";
import { expectedReport, ROUTES, register } from "./routes.ts";

describe.for(ROUTES.filter(({ output, version }) => output === "stdout" && version !== "5.9"))(
  "$name on $version",
  ({ version, node }) => {
    test("runs a CommonJS project", async () => {
      const project = new Sandbox(version, "all-forms");
      project.write("package.json", { name: "all-forms" });
      expect(await project.succeed(register("src/main.ts"), node)).toBe(await expectedReport());
      expect(await project.fail(register("src/crash.ts"), node)).toMatch(THROW_SITE);
    });

    test("gives a CommonJS file the whole of require, and imports with no extension", async () => {
      const project = new Sandbox(version, "all-forms");
      project.write("package.json", { name: "all-forms" });
      project.write("node_modules/modern/package.json", { type: "module", exports: "./index.js" });
      project.write("node_modules/modern/index.js", "export const answer = 42;");
      project.write(
        "src/main.ts",
        `import { Wing } from "./types/wing";
        import { answer } from "modern";
        console.log(Wing.North, answer, typeof require.cache, require.main === module);`,
      );
      expect(await project.succeed(register("src/main.ts"), node)).toBe("north 42 object true");
    });

    test("--watch runs again when a file of types changes, also after a failure", async () => {
      const project = new Sandbox(version, "all-forms");
      project.replace("src/types/order.ts", "@maximum", "@maxLength");
      const watcher = project.start(["--watch", ...register("src/main.ts")], node);
      await eventually(() => watcher.output).toContain("Failed running");
      project.replace("src/types/order.ts", "@maxLength", "@maximum");
      await eventually(() => watcher.output).toContain('"maximum":5');
      setMaximum(project, 9);
      await eventually(() => watcher.output).toContain('"maximum":9');
    });

    test("runs the tests of node --test, and a worker", async () => {
      const project = new Sandbox(version, "all-forms");
      project.write("src/tools.test.ts", 'import { Worker } from "node:worker_threads";\nnew Worker("./src/main.ts");');
      expect(await project.succeed(["--test", ...register("src/tools.test.ts")], node)).toContain("Which wing.");
    });

    test("lets an ES module import names from a CommonJS file", async () => {
      const project = new Sandbox(version, "all-forms");
      project.write("package.json", { name: "all-forms" });
      project.write("src/start.mts", 'import { report } from "./report.js";\nconsole.log(await report());');
      expect(await project.succeed(register("src/start.mts"), node)).toBe(await expectedReport());
    });
  },
);
