/** A real `tsserver`, spoken to as an editor does. */
import { expect } from "vitest";
import { eventually, type Sandbox } from "./sandbox.ts";

export async function expectErrorsAsTheUserTypes(project: Sandbox) {
  const flags = ["--disableAutomaticTypingAcquisition", "--pluginProbeLocations", project.folder];
  const server = project.start(["node_modules/typescript/lib/tsserver.js", ...flags]);
  let seq = 0;
  const send = (command: string, args: object) =>
    server.child.stdin.write(`${JSON.stringify({ seq: ++seq, type: "request", command, arguments: args })}\n`);
  const type = (name: string, fileContent: string) => send("open", { file: project.path(name), fileContent });
  const errorsIn = async (name: string) => {
    send("semanticDiagnosticsSync", { file: project.path(name) });
    const reply = () =>
      server.stdout
        .split("\n")
        .slice(0, -1)
        .find((line) => line.includes(`"request_seq":${seq},`));
    await eventually(reply).toBeDefined();
    return JSON.parse(reply() as string).body;
  };

  const tools = project.read("src/tools.ts");
  type("src/tools.ts", tools);
  expect(await errorsIn("src/tools.ts")).toEqual([]);
  type("src/tools.ts", tools.replace("note: Text for the label.", ""));
  expect(await errorsIn("src/tools.ts")).toMatchObject([
    { start: { line: 13, offset: 36 }, end: { line: 13, offset: 40 }, category: "error", source: "toolwright" },
  ]);
  type("src/tools.ts", tools);
  expect(await errorsIn("src/tools.ts")).toEqual([]);

  // A fault in a type shows in the type's file, though that has no tool.
  type("src/types/order.ts", project.read("src/types/order.ts").replace("@maximum", "@maxLength"));
  expect(await errorsIn("src/types/order.ts")).toMatchObject([{ text: expect.stringContaining("@maxLength") }]);
}
