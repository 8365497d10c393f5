import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectMcp } from "../../runtime/hosts/mcp/index.ts";
import { Agent, anthropic } from "../../runtime/index.ts";
import { PIXEL } from "../mcp/desk.ts";
import { textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { scratchFolder } from "../tools/support.ts";

const SERVER = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

test("an Agent works in a folder through the official filesystem server, and writes only once approved", async () => {
  const folder = realpathSync(scratchFolder());
  const [note, image] = [join(folder, "note.txt"), join(folder, "pixel.png")];
  writeFileSync(image, PIXEL, "base64");
  await using files = await connectMcp({
    command: process.execPath,
    args: [SERVER, folder],
    exclude: ["move_file"],
    toolOptions: ({ annotations }) => ({ requiresConfirmation: !annotations?.readOnlyHint }),
  });
  const api = await standIn([
    [toolCall("write_file", { path: note, content: "Tea." })],
    [
      toolCall("read_text_file", { path: note }),
      toolCall("read_text_file", { path: join(folder, "absent.txt") }),
      toolCall("read_media_file", { path: image }),
    ],
    "Done.",
  ]);
  const agent = new Agent(anthropic("claude-sonnet-5-6", api.options), {
    tools: [files],
  });

  const { state, pending } = await agent.run("Take a note.");
  expect(existsSync(note)).toBe(false);
  await agent.resume(state as never, { [pending[0]?.id as string]: { approve: true } });
  expect(readFileSync(note, "utf8")).toBe("Tea.");
  const [, read, absent, media] = api.requests.flatMap(toolResults);
  expect([textOf(read?.content), absent?.is_error]).toEqual(["Tea.", true]);
  expect(JSON.stringify(media)).toContain(PIXEL);
  expect(api.requests[0]?.tools?.map(({ name }) => name)).not.toContain("move_file");
});
