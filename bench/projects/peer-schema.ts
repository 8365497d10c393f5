/** The size of the schema that ts-json-schema-generator makes of one type of a package. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { node } from "../measuring/sample.ts";
import { benchFile } from "./workspace.ts";

/** `folder` is a project that can import the package. Comments are kept, as they are in our schemas. */
export function peerSchemaBytes(folder: string, sdk: string, type: string): number {
  const [imported] = type.split(".");
  const source = `import type { ${imported} } from "${sdk}";\nexport type Input = ${type};`;
  writeFileSync(join(folder, "peer.ts"), source);
  const compilerOptions = { strict: true, module: "nodenext", skipLibCheck: true, types: ["node"] };
  writeFileSync(join(folder, "peer.json"), JSON.stringify({ compilerOptions, files: ["peer.ts"] }));
  const command = benchFile("sdks/node_modules/ts-json-schema-generator/bin/ts-json-schema-generator.js");
  const flags = "--path peer.ts --tsconfig peer.json --type Input --no-type-check --minify --functions hide";
  return Buffer.byteLength(node([command, ...flags.split(" ")], folder).trim());
}
