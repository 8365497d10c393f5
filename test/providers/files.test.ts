import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkFile } from "../../runtime/files/check.ts";
import { sendFitted } from "../../runtime/files/fit.ts";
import { type Message, Task } from "../../runtime/index.ts";
import { failure, probe, resultsIn, setUp } from "../agent/support.ts";
import { jpeg, png, thinking, toolCall } from "../support/stand-in/index.ts";
import { reordered, stepOf, user } from "./support.ts";

const asPng = (bytes: Buffer) => new Blob([bytes], { type: "image/png" });
const imagesIn = (value: unknown) => JSON.stringify(value).match(/"image\/\w+"/g)?.length ?? 0;

describe("the check", () => {
  test.each([
    ["image/png", png()],
    ["image/jpeg", jpeg()],
    ["image/gif", Buffer.from("GIF89a\x01\0\x01\0", "latin1")],
    ["image/webp", Buffer.from("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==", "base64")],
    ["application/pdf", Buffer.from("\ufeff%PDF-1.7")],
  ])("knows %s, and no start of it throws", (mediaType, bytes) => {
    expect(checkFile(bytes)).toEqual({ mediaType, longerSide: mediaType.startsWith("image") ? 1 : 0 });
    for (let length = 0; length < bytes.length; length++) checkFile(bytes.subarray(0, length));
  });

  test("a result goes under its true type, or as a note", async () => {
    const blobs = [
      asPng(jpeg()),
      new Blob([png()]),
      asPng(png(9, 12_000)),
      asPng(Buffer.from("<html>")),
      asPng(png(0)),
    ];
    const { agent, api } = await setUp([[toolCall("look")], "Ok"], { tools: [probe("look", {}, () => blobs).tool] });
    await agent.do("Go");
    expect(JSON.stringify(api.requests[1]).match(/(?<="media_type":")[^"]+/g)).toEqual(["image/jpeg", "image/png"]);
    expect(resultsIn(api.requests[1])[0]).toMatch(/9 by 12000 pixels.*\n.*it is not text.*\n.*it is not text/);
  });

  test.each([
    [png(1, 1, 24_000_000), /limit for an image/],
    [png(12_000), /12000 by 1 pixels/],
  ])("an attachment that no request could hold is refused (%#)", async (bytes, message) => {
    const { agent } = await setUp([]);
    await expect(agent.do(new Task({ description: "Look", attachments: [bytes] }))).rejects.toThrow(message);
  });

  test("a stored history's files are checked too", async () => {
    const { agent, api } = await setUp(["Ok"]);
    await agent.do("On", { history: [user("Go"), ...stepOf("t1", "Seen.", jpeg(), png(9, 12_000))] });
    expect(JSON.stringify(api.requests[0])).toMatch(/left out: it is 9 by 12000.*"image\/jpeg"/);
  });
});

describe("a request", () => {
  const LIMITS = { bytes: 60_000, images: 12, imagesIfLarge: 4 };
  const fitted = (messages: Message[]) => sendFitted(messages, LIMITS, async (sent) => sent);

  test("always fits, is the same after storing, and leaves the transcript as it was", async () => {
    const image = fc.record({ side: fc.constantFrom(10, 10, 10, 3000), bytes: fc.nat(20_000) });
    const step = fc.record({ length: fc.nat(30_000), images: fc.array(image, { maxLength: 6 }) });
    const property = fc.asyncProperty(fc.array(step, { maxLength: 10 }), async (steps) => {
      const messages = [
        user("Go"),
        ...steps.flatMap(({ length, images }, index) =>
          stepOf(`t${index}`, `Seen ${"é".repeat(length)}`, ...images.map(({ side, bytes }) => png(side, 1, bytes))),
        ),
      ];
      const before = JSON.stringify(messages);
      const sent = await fitted(messages);
      const hasLarge = JSON.stringify(sent).includes(png(3000).toString("base64").slice(0, 32));
      expect(Buffer.byteLength(JSON.stringify(sent))).toBeLessThanOrEqual(LIMITS.bytes + sent.length + 1);
      expect(imagesIn(sent)).toBeLessThanOrEqual(hasLarge ? LIMITS.imagesIfLarge : LIMITS.images);
      expect(await fitted(reordered(messages))).toEqual(sent);
      expect(JSON.stringify(messages)).toBe(before);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("keeps its start for several steps at a time, and always has the newest image", async () => {
    const messages = [user("Go")];
    let last: readonly Message[] = [];
    let changes = 0;
    for (let step = 0; step < 60; step++) {
      messages.push(...stepOf(`t${step}`, "Seen.", png()));
      const sent = await fitted([...messages]);
      if (last.some((message, index) => message !== sent[index])) changes++;
      expect(imagesIn(sent.at(-1))).toBe(1);
      last = sent;
    }
    expect(changes).toBe(7);
  });

  test("fails when a new task's attachment has no room, as the model would answer without it", async () => {
    const { agent } = await setUp([]);
    const attachments = Array.from({ length: 101 }, () => png());
    expect((await failure(agent.do(new Task({ description: "Look", attachments })))).code).toBe("invalid-attachment");
  });

  test("goes on past 20 large screenshots, with thinking", async () => {
    const tools = [probe("look", {}, () => [1, 2, 3, 4, 5, 6].map(() => asPng(png(2560, 1440)))).tool];
    const { agent, api } = await setUp((_, index) => (index < 5 ? [thinking("On."), toolCall("look")] : "Ok"), {
      tools,
    });
    const { messages } = await agent.run("Go");
    expect(api.requests.map(imagesIn)).toEqual([0, 6, 12, 18, 10, 16]);
    expect(imagesIn(messages)).toBe(30);
  });

  test("does without a file that the provider cannot read, in this run and the next", async () => {
    const damaged = png(7, 7);
    const results = [png(), damaged, png()];
    const tools = [probe("look", {}, () => asPng(results.shift() as Buffer)).tool];
    const { agent, api } = await setUp(
      (request) => {
        if (JSON.stringify(request).includes(damaged.toString("base64")))
          return { status: 400, message: "Could not process image" };
        return results.length > 0 ? [toolCall("look")] : "Ok";
      },
      { tools },
    );
    const { messages } = await agent.run("Go");
    expect(api.requests.map(imagesIn)).toEqual([0, 1, 2, 1, 2]);
    expect(await agent.do("On", { history: messages })).toBe("Ok");
  });
});
