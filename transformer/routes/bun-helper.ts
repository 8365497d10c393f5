/** Compiles one file for `toolwright/bun`, in Node. The request and the answer are JSON on the standard streams. */
import { json } from "node:stream/consumers";
import { Workspace } from "../project/workspace.ts";
import { type CompiledFile, compileFile } from "./compile-file.ts";

const { path, code, tsconfig } = (await json(process.stdin)) as { path: string; code: string; tsconfig?: string };
const unchanged: CompiledFile = { text: code, edits: [], reports: [], watchFiles: [] };
console.log(JSON.stringify(compileFile(new Workspace(tsconfig), path, code) ?? unchanged));
