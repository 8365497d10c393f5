import { test } from "vitest";
import { expectErrorsAsTheUserTypes } from "./editor.ts";
import { Sandbox } from "./sandbox.ts";

test("tsserver shows a tool's errors in unsaved text", () => expectErrorsAsTheUserTypes(new Sandbox("6", "all-forms")));
