/** The tools that the conformance suite asks for by name, as ordinary functions. */
import { type Int, ToolError } from "../../runtime/index.ts";
import { draw } from "../mcp/desk.ts";

const pdf = (): Blob => new Blob(["%PDF-1.4"], { type: "application/pdf" });

async function* steps(): AsyncGenerator<string, string> {
  for (const step of ["Started", "Working", "Finished"]) {
    yield step;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return "Done.";
}

/** Text. @tool */
export const test_simple_text = (): string => "This is a simple text response for testing.";

/** An image. @tool */
export const test_image_content = (): Blob => draw();

/** A sound. @tool */
export const test_audio_content = (): Blob => new Blob(["RIFF"], { type: "audio/wav" });

/** A document. @tool */
export const test_embedded_resource = (): Blob => pdf();

/** Several kinds. @tool */
export const test_multiple_content_types = (): unknown[] => ["Multiple content types test:", draw(), pdf()];

/** Logs. @tool */
export const test_tool_with_logging = (): AsyncGenerator<string, string> => steps();

/** Progress. @tool */
export const test_tool_with_progress = (): AsyncGenerator<string, string> => steps();

/** Fails. @tool */
export function test_error_handling(): never {
  throw new ToolError("This tool intentionally returns an error for testing");
}

/** Asks. @tool({ userInputFields: ["username", "email"] }) */
export const test_elicitation = (message: string, username: string, email: string): string =>
  `${message}: ${username}, ${email}`;

/** Asks, with defaults. @tool({ requiresUserInput: true }) */
export const test_elicitation_sep1034_defaults = (
  name = "John Doe",
  age: Int = 30,
  score = 95.5,
  status: "active" | "inactive" | "pending" = "active",
  verified = true,
): unknown[] => [name, age, score, status, verified];
