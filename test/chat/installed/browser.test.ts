/** The example and the manual's page in Chromium, on the `useChat` of AI SDK 6 and 7. Screenshots go to .cache/. */
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { root } from "../../support/packed.ts";
import { freePort, startServer } from "./processes.ts";

const project = process.env.PROJECT;
const example = mkdtempSync(join(tmpdir(), "support-chat-"));
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
let browser: Browser;

beforeAll(async () => {
  const filter = (path: string) => !["dist", "node_modules", ".cache"].includes(basename(path));
  cpSync(join(root, "examples/support-chat"), example, { recursive: true, filter });
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline"];
  execFileSync("npm", ["install", process.env.TARBALL, ...flags], { cwd: example });
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: QUIET });
});

afterAll(async () => {
  await browser?.close();
  rmSync(example, { recursive: true });
});

async function openTab(): Promise<Page> {
  const tab = await browser.newPage({ viewport: { width: 760, height: 770 } });
  const errors: Error[] = [];
  tab.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await tab.close();
    expect(errors).toEqual([]);
  });
  return tab;
}

/** Bundles with the SDK of the example, which is 6, or with that of this folder. */
function bundle(version: number, options: BuildOptions) {
  const alias = Object.fromEntries(["ai", "@ai-sdk/react", "react", "react-dom"].map((name) => [name, name]));
  const absWorkingDir = version === 6 ? example : import.meta.dirname;
  return build({ absWorkingDir, alias, bundle: true, minify: true, jsx: "automatic", ...options });
}

test.each([6, 7])("the example, on AI SDK %i", async (version) => {
  const port = await freePort();
  const env = { STAFF_TOKEN: "secret", PIECE_MS: "90", DATA_DIR: join(example, `data-${version}`) };
  const start = async (...command: string[]) => {
    const server = await startServer(command, example, port, env);
    onTestFinished(server.kill);
    return server;
  };
  const { url, kill } = await start("npm", "start");
  if (version === 7) {
    await bundle(7, { entryPoints: [join(example, "page/main.tsx")], outdir: join(example, "dist/public") });
  }
  const tab = await openTab();
  const shoot = (page: Page, name: string) => page.screenshot({ path: join(project, `${name}-${version}.png`) });
  const click = (page: Page, name: string) => page.getByRole("button", { name }).click();
  const card = (name: string, text: string) => tab.getByRole("region", { name }).filter({ hasText: text });
  const idle = () => tab.locator("button[type=submit]:enabled").waitFor();
  const say = async (text: string) => {
    await idle();
    await tab.getByLabel("Message").fill(text);
    await click(tab, "Send");
  };

  await tab.goto(url);
  await idle();
  await shoot(tab, "empty");
  await click(tab, "Send my tea to");
  await tab.waitForFunction(() => document.body.textContent.includes("PreparingOrderA-1002"));
  await tab.reload();
  await card("Change the address", "Needs your approval").waitFor();
  await idle();
  expect(await tab.locator(".call h2").allInnerTexts()).toHaveLength(2);
  await shoot(tab, "approval");
  await tab.getByRole("button", { name: "Approve" }).dblclick();
  await tab.getByText("now goes to 8 Mill Lane, Bergen.").waitFor();

  await say("My teapot arrived broken");
  await card("Refund", "Waiting for our staff").waitFor();
  await idle();
  expect(await tab.getByRole("button", { name: "Approve" }).count()).toBe(0);
  await shoot(tab, "waiting");

  await kill();
  await start(process.execPath, "dist/server.js");
  await tab.reload();
  expect((await fetch(`${url}/api/staff`)).status).toBe(401);
  const staff = await openTab();
  await staff.goto(`${url}/staff#secret`);
  await staff.getByText("$42.00").waitFor();
  await shoot(staff, "staff");
  await click(staff, "Approve");
  await tab.getByText("Refunded $42.00 of A-1001 (arrived broken).").waitFor();

  await say("Send my tea to 2 Nowhere");
  await click(tab, "Deny");
  await tab.getByText("Can I help with anything else?").waitFor();
  await say("Hello");
  await tab.getByText("There is no").waitFor();
  await click(tab, "Stop");
  await tab.getByText("Stopped.").waitFor();
  await idle();
  await shoot(tab, "end");

  const shown = await tab.locator("ol").innerText();
  await tab.reload();
  await idle();
  expect(await tab.locator("ol").innerText()).toBe(shown);
  const { orders } = JSON.parse(readFileSync(join(env.DATA_DIR, "shop.json"), "utf8"));
  expect(orders).toMatchObject([{ refundedCents: 4200 }, { address: "8 Mill Lane, Bergen" }]);
});

test.each([6, 7])("the manual's page, on AI SDK %i", async (version) => {
  await bundle(version, {
    entryPoints: [join(project, "page/chat.jsx")],
    format: "esm",
    outdir: join(project, "public"),
  });
  const { url, kill } = await startServer([process.execPath, "server.js"], project, await freePort());
  onTestFinished(kill);
  const tab = await openTab();
  await tab.context().addCookies([{ name: "user", value: "ada", url }]);

  await tab.goto(`${url}/#c${version}`);
  await tab.locator("input").fill("Pay");
  await tab.keyboard.press("Enter");
  await tab.getByRole("button", { name: 'Approve tool-pay {"cents":5}' }).click();
  await tab.getByText("Wait.").waitFor();
  await tab.reload();
  await tab.getByText("Wait. Paid 5.").waitFor();
  expect(await tab.locator("p").allInnerTexts()).toEqual(["Pay", "Wait. Paid 5."]);
});
