/** A spec's `source` lets a shared cache tell that the tool's file has changed. */
import { expect, test } from "vitest";
import { CLI, Sandbox } from "../routes/sandbox.ts";

const program = (cents: number) => `import { toolsOf } from "toolwright";
const PRICE = ${cents};
/** Read the price. @tool({ cacheResults: true, cacheDir: "cache" }) */
function price() {
  console.log("ran");
  return PRICE;
}
console.log(await toolsOf(price)[0]?.call());
`;

test("a cached result outlasts other line ends and a BOM, and not a changed constant", async () => {
  const project = new Sandbox("7");
  project.write("package.json", { name: "prices", type: "module" });
  project.write("tsconfig.json", { compilerOptions: { skipLibCheck: true, module: "nodenext", target: "es2022" } });
  const runAs = async (text: string) => {
    project.write("main.ts", text);
    await project.succeed([CLI, "build"]);
    return project.succeed(["main.js"]);
  };
  expect(await runAs(program(5))).toBe("ran\n5");
  expect(await runAs(`\uFEFF${program(5).replaceAll("\n", "\r\n")}`)).toBe("5");
  expect(await runAs(program(6))).toBe("ran\n6");
});
