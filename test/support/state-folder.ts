/** Vitest's global set-up: the claims that tests make go to a temporary folder, not to the developer's own. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function useTemporaryStateFolder(): () => void {
  const folder = mkdtempSync(join(tmpdir(), "toolwright-state-"));
  process.env.XDG_STATE_HOME = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
