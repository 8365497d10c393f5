import { expect, test } from "vitest";
import { addSpeed, dropDescription, MISSING_NOTE, setMaximum, THROW_SITE } from "../routes/all-forms.ts";
import { expectedReport, projectFor, ROUTES, reportBy } from "./routes.ts";

test("the report that routes are compared by holds the specs of all four forms", async () => {
  const { specs, tools, results } = JSON.parse(await expectedReport());
  expect(specs).toEqual([expect.stringContaining("Tromsø 📦"), expect.stringContaining("Which wing.")]);
  expect(tools.map(({ name }: { name: string }) => name)).toEqual(["ship", "book", "add", "year"]);
  expect(results).toEqual(["2 slow none", "N1", 8, 2024]);
});

test.for(ROUTES)("$name on $version: the same bytes, never stale, and fails on a lost description", async (route) => {
  const project = await projectFor(route);
  const expected = await expectedReport();
  project.configure({ incremental: true, removeComments: true });
  expect(await reportBy(project, route)).toBe(expected);

  if (route.output !== "report.json") {
    const isRun = route.output === "stdout";
    const crash = isRun ? route.build.with(-1, "src/crash.ts") : ["--enable-source-maps", "dist/crash.js"];
    expect(await project.fail(crash, isRun ? route.program : undefined)).toMatch(THROW_SITE);
  }

  setMaximum(project, 9);
  expect(await reportBy(project, route)).toBe(expected.replace(/(?<=maximum\\?":)5/g, "9"));
  addSpeed(project);
  expect(await reportBy(project, route)).toContain('["slow","fast","warp"]');

  dropDescription(project);
  // tsup prints every error of esbuild's twice.
  const printed = await project.fail(route.build, route.program);
  expect(printed.match(new RegExp(MISSING_NOTE, "g"))).toHaveLength(route.name === "tsup" ? 2 : 1);
  expect(await project.fail(route.build, route.program)).toMatch(MISSING_NOTE);
});
