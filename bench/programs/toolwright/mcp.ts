import { serveMcp } from "toolwright/mcp";
import { tools } from "./tools.js";

declare const process: { argv: string[] };

const { url } = await serveMcp(tools, process.argv[2] === "http" ? { port: 0 } : {});
if (url) console.log(url);
