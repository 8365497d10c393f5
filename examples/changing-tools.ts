// An agent's tools can change between runs, and a task can bring its own.
import { Agent, Task } from "toolwright";

const notes: string[] = [];

/** Read the saved notes. @tool */
const readNotes = (): string[] => notes;

/**
 * Save a note.
 * @param text What to remember.
 * @tool
 */
function saveNote(text: string): void {
  notes.push(text);
}

/** Delete every note, and get how many there were. @tool */
const clearNotes = (): number => notes.splice(0).length;

const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [readNotes] });

agent.addTools(saveNote);
await agent.printDo("Note that the kettle needs descaling.");

agent.removeTools("saveNote");
await agent.printDo("What is in my notes?");

await agent.printDo(new Task({ description: "Clear my notes.", tools: [clearNotes] }));
console.log(`The agent's tools: ${Object.keys(agent.registeredAgentTools).join(", ")}`);
