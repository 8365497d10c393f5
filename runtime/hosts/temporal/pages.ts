/** Reads a run's log through Temporal, and keeps what does not fit one payload in pages. */
import type { Client, WorkflowHandle } from "@temporalio/client";
import { type LogPart, PAGE_CHARS, PAGE_WORKFLOW, type Page, READ_QUERY, RELEASE_SIGNAL } from "./protocol.ts";

/** By name, as the user's client may come from another copy of the SDK. */
export const isNamed = (error: unknown, name: string): boolean => Object(error).name === name;

/** The log from the offset `from` to the offset `to`, or to where it ends now. */
export async function readLog(client: Client, run: WorkflowHandle, from: number, to?: number): Promise<string> {
  let text = "";
  let end = to;
  while (end === undefined || from + text.length < end) {
    const part = await run.query<LogPart, [number]>(READ_QUERY, from + text.length);
    end = Math.min(end ?? part.length, part.length);
    for (const { id, skip } of part.pages) {
      const page = await client.workflow.getHandle(id).query<string>(READ_QUERY);
      text += page.slice(skip);
    }
    text += part.text;
  }
  return text.slice(0, end - from);
}

/** `name` must be unique to `text`. It is safe to write the same pages again. */
export async function writePages(
  client: Client,
  text: string,
  { name, owner, taskQueue }: { name: string; owner: string; taskQueue: string },
): Promise<Page[]> {
  const pages: Page[] = [];
  for (let start = 0; start < text.length; start += PAGE_CHARS) {
    const page = text.slice(start, start + PAGE_CHARS);
    const workflowId = `toolwright-page-${name}-${pages.length}`;
    const args = [page, owner];
    await client.workflow.start(PAGE_WORKFLOW, {
      workflowId,
      taskQueue,
      args,
      workflowIdConflictPolicy: "USE_EXISTING",
    });
    pages.push({ id: workflowId, chars: page.length });
  }
  return pages;
}

/** Closes pages. They can be read for as long as their closed run can. */
export async function releasePages(client: Client, ids: readonly string[]): Promise<void> {
  for (const id of ids) {
    try {
      await client.workflow.getHandle(id).signal(RELEASE_SIGNAL);
    } catch (error) {
      if (!isNamed(error, "WorkflowNotFoundError")) throw error;
    }
  }
}

export async function isRunning(client: Client, workflowId: string): Promise<boolean> {
  try {
    const { status } = await client.workflow.getHandle(workflowId).describe();
    return status.name === "RUNNING" || status.name === "CONTINUED_AS_NEW" || status.name === "PAUSED";
  } catch (error) {
    if (!isNamed(error, "WorkflowNotFoundError")) throw error;
    return false;
  }
}
