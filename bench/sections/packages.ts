import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { JsonSchema } from "../../runtime/spec/spec.ts";
import { CATALOGUE } from "../../transformer/diagnostics/catalogue.ts";
import { against, withinLimit } from "../measuring/report.ts";
import type { Row, Section } from "../measuring/section.ts";
import { peerSchemaBytes } from "../projects/peer-schema.ts";
import { project, toolwrightCli } from "../projects/project.ts";
import { firstLine, functionsOf, SDKS, type Sdk, type SdkFunction, wrapEach } from "../projects/sdk-functions.ts";
import { benchFile, useTypeScript7 } from "../projects/workspace.ts";

/** What these packages call their credentials and their ways to redirect a request. It is not the build's own list. */
const UNSAFE = new Set(
  `token access_token refresh_token accessToken auth authenticator apiKey api_key client_secret clientSecret password
  credentials headers additionalHeaders baseUrl baseURL host endpoint request proxy stripeAccount`.split(/\s+/),
);

/** The parameters under which a client's raw requests take an address. */
const RAW_ADDRESS = /^(url|path|method)$/;

/** Required values that only share such a name. None changes where the client's own credentials go. */
const ONLY_DATA = [
  /^sdk\.lightFormatters\.\w$/, // A format's token, such as "yyyy"
  /^sdk\.batches\.create$/, // An endpoint from a fixed list of OpenAI's own
  /^sdk\.buildURL$/, // Joins a URL, and sends nothing
  /^sdk\.forwarding\.requests\.create$/, // Its whole purpose is to have Stripe send a request to a URL
];

/** These must compile. `type` is the package's own name for the request, which the peer is given. */
const LARGE_SCHEMAS = [
  { sdk: "stripe", path: "sdk.paymentIntents.create", type: "Stripe.PaymentIntentCreateParams" },
  { sdk: "@slack/web-api", path: "sdk.chat.postMessage", type: "ChatPostMessageArguments" },
  { sdk: "@notionhq/client", path: "sdk.pages.create", type: "CreatePageParameters" },
  { sdk: "@notionhq/client", path: "sdk.dataSources.query", type: "QueryDataSourceParameters", limit: 30_000 },
];

interface Outcome extends SdkFunction {
  sdk: string;
  schema: JsonSchema | undefined;
  /** The name of its first build error. */
  cause: string | undefined;
}

/** These packages are large, so only this section installs them. */
function projectWithSdks(name: string): string {
  const folder = useTypeScript7(project("toolwright", name.replace(/\W/g, ""), { "src/tools.ts": "" }));
  const { devDependencies } = JSON.parse(readFileSync(benchFile("sdks/package.json"), "utf8"));
  for (const each of Object.keys(devDependencies)) {
    const link = join(folder, "node_modules", each);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(benchFile(`sdks/node_modules/${each}`), link, "junction");
  }
  return folder;
}

function wrap(sdk: Sdk): Outcome[] {
  const folder = projectWithSdks(sdk.name);
  const functions = functionsOf(sdk, folder);
  writeFileSync(join(folder, "src/tools.ts"), wrapEach(sdk, functions));
  writeFileSync(join(folder, "src/node.d.ts"), '/// <reference types="node" />');
  const settings = { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 29 } as const;
  const { stdout, stderr } = spawnSync(process.execPath, [toolwrightCli(), "list", "--json"], settings);
  const listed: { line: number; inputSchema: JsonSchema }[] = JSON.parse(stdout);
  const errors = [...stderr.matchAll(/^src\/tools\.ts\((\d+),\d+\): error TS(\d+)/gm)];
  return functions.map((each, index) => {
    const line = firstLine(sdk) + index;
    const schema = listed.find((tool) => tool.line === line)?.inputSchema;
    const code = Number(errors.find(([, at]) => Number(at) === line)?.[2]);
    const cause = Object.entries(CATALOGUE).find(([, entry]) => entry.code === code)?.[0];
    assert.notEqual(!schema, !cause, `${sdk.name} ${each.path} must be either a tool or a build error.`);
    return { ...each, sdk: sdk.name, schema, cause };
  });
}

/** The names at the top of the input, and at the top of each parameter that keeps its name. */
function topNames({ schema = {}, parameters }: Outcome): string[] {
  const namesIn = ({ $ref, anyOf = [], properties = {} }: JsonSchema): string[] => {
    const definition = $ref && schema.$defs?.[$ref.replace("#/$defs/", "")];
    return definition ? namesIn(definition) : [...Object.keys(properties), ...anyOf.flatMap(namesIn)];
  };
  return [...namesIn(schema), ...parameters.flatMap((name) => namesIn(schema.properties?.[name] ?? {}))];
}

function offersUnsafeName(outcome: Outcome): boolean {
  const { sdk, path, parameters } = outcome;
  if (ONLY_DATA.some((pattern) => pattern.test(path))) return false;
  const isAddress = (name: string): boolean =>
    (name === "url" && sdk === "@octokit/rest") ||
    (RAW_ADDRESS.test(name) && parameters.includes(name) && !sdk.startsWith("node:"));
  return topNames(outcome).some((name) => UNSAFE.has(name) || isAddress(name));
}

function countsOf(measure: string, outcomes: readonly Outcome[]): Row {
  const refused = outcomes.filter(({ cause }) => cause).length;
  return { measure, values: { Functions: outcomes.length, "Build errors": refused } };
}

function sizeRows(outcomes: readonly Outcome[]): Row[] {
  const folder = projectWithSdks("peer");
  return LARGE_SCHEMAS.flatMap(({ sdk, path, type, limit }) => {
    const schema = outcomes.find((outcome) => outcome.sdk === sdk && outcome.path === path)?.schema;
    assert.ok(schema, `${sdk} ${path} must compile.`);
    const toolwright = Buffer.byteLength(JSON.stringify(schema));
    const values = { toolwright, "ts-json-schema-generator": peerSchemaBytes(folder, sdk, type) };
    const measure = `The schema of ${sdk} ${path.replace("sdk.", "")}, bytes`;
    const rows: Row[] = [{ measure, values, comparison: against(values, ["ts-json-schema-generator"], 1) }];
    if (limit) rows.push({ measure, values: { toolwright }, comparison: withinLimit(toolwright, limit) });
    return rows;
  });
}

export default {
  title: "The functions of real packages, wrapped with tool(...)",
  isExact: true,
  async measure() {
    execFileSync("npm", ["--prefix", benchFile("sdks"), "ci", "--silent", "--ignore-scripts"]);
    const outcomes = SDKS.flatMap((sdk) => wrap(sdk));
    const refused = outcomes.filter(({ cause }) => cause);
    const unsafe = outcomes.filter(offersUnsafeName);
    assert.deepEqual(
      unsafe.map(({ sdk, path }) => `${sdk} ${path}`),
      [],
      "These offer a credential or a redirection.",
    );

    const bySdk = SDKS.map(({ name }) =>
      countsOf(
        name,
        outcomes.filter(({ sdk }) => sdk === name),
      ),
    );
    const byCause = [...new Set(refused.map(({ cause }) => cause))].map((name) => ({
      measure: `Error ${CATALOGUE[name as keyof typeof CATALOGUE].code}, ${name}`,
      values: { "Build errors": refused.filter(({ cause }) => cause === name).length },
    }));
    const total = { ...countsOf("All", outcomes), comparison: withinLimit(refused.length, outcomes.length / 10) };
    return [...bySdk, total, ...byCause, ...sizeRows(outcomes)];
  },
} satisfies Section;
