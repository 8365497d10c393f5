/** One request's work on one user's chat. Nothing is held between requests, so any process can serve the next. */
import type { Agent } from "../../agent/agent.ts";
import { messageOf } from "../../agent/setup.ts";
import type { Answers } from "../../call/step.ts";
import { mayNotAnswer, nothingToAnswer } from "../../errors/chat.ts";
import { answersNotAnObject } from "../../errors/resume.ts";
import type { PendingCall, RunState } from "../../loop/state.ts";
import type { Message } from "../../model/messages.ts";
import type { Answer } from "../../tools/types.ts";
import type { ClientStream } from "./client-stream.ts";
import { type ChatView, Conversation, type Exchange, withCallsOf } from "./conversation.ts";
import { changeBetween, type Entry, type Position, type Question } from "./format.ts";
import { type ChatLog, runningIn, type Scan } from "./log.ts";
import { follow, replay } from "./replay.ts";
import { answerTo, type PostedAnswers, type PostedMessage } from "./request.ts";
import { Turn, type TurnSettings } from "./turn.ts";
import { Reply } from "./ui-message.ts";
import { taskAgain } from "./user-message.ts";
import { TurnWriter } from "./writer.ts";

/** How long `stop` waits for the turn to end. */
const STOP_MS = 10_000;

export interface ChatSettings extends Pick<TurnSettings, "deps" | "onPause" | "showsProgress" | "report"> {
  agent: Agent;
  log: ChatLog;
  mayAnswer(call: PendingCall): Promise<boolean>;
  /** Gets work that goes on after the response has begun. It never rejects. */
  waitUntil(work: Promise<unknown>): void;
}

/** A chat that no turn is changing, and the number of the turn that we have claimed in it. */
interface Claimed {
  conversation: Conversation;
  last: Position | null;
  turn: number;
}

/** The index of the turn that already took these answers, as after a double click or in another tab. */
function turnThatTook({ turns }: Exchange, { parts }: PostedAnswers): number {
  return turns.findLastIndex(({ answered }) => answered.some((id) => parts.has(id)));
}

export class Chat {
  readonly #settings: ChatSettings;
  readonly #log: ChatLog;
  /** The turn that this request began. It gives the error that kept it from finishing, if one did. */
  #ended: Promise<unknown> | undefined;

  constructor(settings: ChatSettings) {
    this.#settings = settings;
    this.#log = settings.log;
  }

  async read(): Promise<ChatView> {
    return (await this.#load(await this.#log.scan())).view();
  }

  /** A page rejoins after it has read, and the turn may end in between. */
  async readForPage(): Promise<ChatView> {
    const scan = await this.#log.scan();
    const view = (await this.#load(scan)).view();
    const turn = scan.last?.turn;
    const noting = turn && (view.running ? this.#log.mark(turn, "unseen") : this.#log.takeMark(turn, "unseen"));
    await Promise.resolve(noting).catch(this.#settings.report);
    return view;
  }

  /** False if there is nothing that a page can have missed. */
  async rejoin(client: ClientStream): Promise<boolean> {
    const scan = await this.#log.scan();
    if (!scan.last || !(runningIn(scan) || (await this.#log.takeMark(scan.last.turn, "unseen")))) return false;
    const conversation = await this.#load(scan);
    const exchange = conversation.exchanges.at(-1);
    if (exchange) this.#replay(conversation, exchange, client);
    return !!exchange;
  }

  async stop(): Promise<void> {
    const turn = runningIn(await this.#log.scan());
    if (!turn) return;
    await this.#log.mark(turn, "stop");
    await this.#log.untilEnded(turn, Date.now() + STOP_MS);
  }

  async delete(): Promise<void> {
    const { scan, needsTurn, turn } = await this.#log.takeTurn(
      async (scan) => ({ scan, needsTurn: scan.last !== null }),
      (running) => this.#log.mark(running, "stop"),
    );
    if (needsTurn) {
      // An empty turn that follows nothing, so that the chat is gone at once for all who come after.
      await this.#open(turn, null, { ending: "done" });
      // A damaged chat can still be deleted.
      await this.#load(scan).then((conversation) => this.#close(conversation), this.#settings.report);
    }
    const last = needsTurn ? turn : turn - 1;
    if (last > 0) await this.#log.erase(last);
  }

  /** Resolves once the turn has begun. From the start, it goes on whatever becomes of the client. */
  post(posted: PostedMessage | PostedAnswers, client: ClientStream): Promise<void> {
    const begun = posted.kind === "message" ? this.#send(posted, client) : this.#answerFromPage(posted, client);
    this.#settings.waitUntil(begun.then(() => this.#ended).catch(() => {}));
    return begun;
  }

  async #send(posted: PostedMessage, client: ClientStream): Promise<void> {
    const given = await messageOf(posted.task);
    const { known, needsTurn, ...claimed } = await this.#log.takeTurn(async (scan) => {
      const conversation = await this.#load(scan);
      const known = conversation.exchanges.find(({ id }) => id === posted.id);
      return { conversation, last: scan.last, known, needsTurn: !known || posted.ifKnown !== "replay" };
    });
    const { conversation, turn } = claimed;
    if (known && !needsTurn) return this.#replay(conversation, known, client);

    const isAgain = known && posted.ifKnown === "regenerate";
    const task = isAgain ? taskAgain(known.asked) : posted.task;
    const kept = known ? new Conversation(conversation.turns.slice(0, known.start)) : conversation;
    const after = known ? (conversation.turns[known.start]?.after ?? null) : claimed.last;
    const closed = await this.#close(conversation);
    const history = known ? withCallsOf(closed, kept.closedMessages()) : closed;
    const saved = [...history, isAgain ? known.asked : given];
    const reply = new Reply(crypto.randomUUID());
    const asked = { id: posted.id, replyId: reply.message.id };
    const writer = await this.#open(turn, after, { messages: changeBetween(kept.messages, saved), asked });
    const running = this.#turn(claimed, { writer, reply, saved, questions: [], client }, []);
    this.#ended = running.run((options) => this.#settings.agent.run(task, { ...options, history }));
  }

  async #answerFromPage(posted: PostedAnswers, client: ClientStream): Promise<void> {
    const { exchange, answers, ...claimed } = await this.#log.takeTurn(async (scan) => {
      const conversation = await this.#load(scan);
      const exchange = conversation.exchanges.find(({ reply }) => reply.message.id === posted.replyId);
      const answers = new Map<Question, Answer>();
      for (const question of exchange === conversation.exchanges.at(-1) ? conversation.questions : []) {
        const answer = answerTo(question, posted);
        if (answer && !(await this.#settings.mayAnswer(question.call))) throw mayNotAnswer(question.call.tool);
        if (answer) answers.set(question, answer);
      }
      return { conversation, last: scan.last, exchange, answers, needsTurn: answers.size > 0 };
    });
    if (answers.size > 0) return this.#resume(claimed, answers, client);
    const from = exchange ? turnThatTook(exchange, posted) : -1;
    if (!exchange || from < 0) throw nothingToAnswer();
    this.#replay(claimed.conversation, exchange, client, from);
  }

  /** Resolves once the turn has ended, and rejects if it failed. */
  async answerFromServer(given: Answers): Promise<void> {
    if (Object.prototype.toString.call(given) !== "[object Object]") throw answersNotAnObject();
    const { answers, ...claimed } = await this.#log.takeTurn(async (scan) => {
      const conversation = await this.#load(scan);
      const questions = conversation.questions.filter(({ id }) => Object.hasOwn(given, id));
      if (questions.length === 0 || questions.length < Object.keys(given).length) throw nothingToAnswer();
      const answers = new Map(questions.map((question) => [question, given[question.id] as Answer]));
      return { conversation, last: scan.last, answers, needsTurn: true };
    });
    await this.#resume(claimed, answers, undefined);
    const error = await this.#ended;
    if (error) throw error;
  }

  async #resume(claimed: Claimed, answers: Map<Question, Answer>, client: ClientStream | undefined): Promise<void> {
    const { messages: saved, questions, exchanges, state } = claimed.conversation;
    const { reply } = exchanges.at(-1) as Exchange;
    const answered = [...answers.keys()];
    const writer = await this.#open(claimed.turn, claimed.last, { answered: answered.map(({ id }) => id) });
    const unanswered = questions.filter((question) => !answers.has(question));
    const turn = this.#turn(claimed, { writer, reply, saved, questions, client }, unanswered);
    const byCall = Object.fromEntries([...answers].map(([{ call }, answer]) => [call.id, answer]));
    this.#ended = turn.run((options) => this.#settings.agent.resume(state as RunState, byCall, options));
    await turn.accepted;
  }

  async #load(scan: Scan): Promise<Conversation> {
    return new Conversation(await this.#log.readTurns(scan));
  }

  /** The messages, with the open questions cancelled. If that cannot be proved, their outcome is unknown. */
  async #close(conversation: Conversation): Promise<Message[]> {
    const { state } = conversation;
    const cancelled = state && (await this.#settings.agent.cancel(state).catch(this.#settings.report));
    return cancelled || conversation.closedMessages();
  }

  async #open(turn: number, after: Position | null, entry: Entry): Promise<TurnWriter> {
    const writer = new TurnWriter(this.#log, turn, after);
    writer.add(entry);
    try {
      await writer.save();
    } catch (error) {
      // Spares the next request the wait for a turn that will never begin.
      await this.#log.mark(turn, "lost").catch(() => {});
      throw error;
    }
    return writer;
  }

  #turn(
    { conversation, turn }: Claimed,
    own: Pick<TurnSettings, "writer" | "reply" | "saved" | "questions" | "client">,
    unanswered: readonly Question[],
  ): Turn {
    const { mayAnswer, report } = this.#settings;
    async function ask(call: PendingCall): Promise<Question> {
      const newId = conversation.askedIds.has(call.id) ? `${call.id}~${turn}` : call.id;
      const id = unanswered.find((question) => question.call.id === call.id)?.id ?? newId;
      return { id, call, mayAnswer: (await mayAnswer(call).catch(report)) === true };
    }
    own.client?.start(own.reply.message.id);
    return new Turn({ ...this.#settings, ...own, ask });
  }

  #replay({ running, unanswered }: Conversation, exchange: Exchange, client: ClientStream, from?: number): void {
    replay(exchange, unanswered, client, from);
    if (exchange.ending || !running) {
      client.end(exchange.ending ?? "interrupted");
      return;
    }
    follow(this.#log, running, exchange.reply, client).then(
      (ending) => ending && client.end(ending),
      (error: unknown) => {
        this.#settings.report(error);
        client.end("unsaved");
      },
    );
  }
}
