import {
  type AssistantMessage,
  type Clock,
  createUsage,
  type Message,
  raceWithSignal,
  separateReplyReasoning,
  type UserMessage,
} from "@oc/core";
import type { AppendResult } from "@oc/transcript-runtime";
import type { AttemptTranscript, TextReply } from "../backends/types.ts";
import type { RunEventEmitter } from "../events/run-event-emitter.ts";
import { copyMessages, wrapUserMessage } from "../messages/content-blocks.ts";
import { EMPTY_HISTORY, type History, type HistoryReader } from "../messages/history-reader.ts";
import { collectToolMediaUrls, createTruncationNotice, toReplyPayload } from "../messages/reply-payload.ts";
import { RESUME_PROMPT, toModelMessage } from "../messages/stored-message.ts";
import type { Budget } from "../messages/token-budget.ts";
import { getToolCalls, pairToolCalls } from "../messages/tool-call-pairs.ts";
import type { RunParams, TurnOptions } from "../run-types.ts";
import type { TranscriptWriter } from "./transcript-writer.ts";

export interface TurnTranscriptDeps {
  writer: TranscriptWriter;
  reader: HistoryReader;
  events: RunEventEmitter;
  callbacks: Pick<RunParams, "onBlockReply" | "onBlockReplyFlush">;
  signal: AbortSignal;
  clock: Clock;
  /** Whether the run has an `idempotencyKey`, and so must detect a final reply that is already stored. */
  isIdempotent: boolean;
  /** Whether a plugin receives `history`, and so could modify the messages that later turns share. */
  hasHistoryHooks(): boolean;
}

/** The only owner of a turn's messages. Except for revisions, each is stored before it is visible in `messages`. */
export class TurnTranscript implements AttemptTranscript {
  readonly #deps: TurnTranscriptDeps;
  readonly #messages: Message[] = [];
  readonly #replies: AssistantMessage[] = [];
  /** The rejected replies in `#messages`, and the requests to revise them. */
  readonly #revisionMessages = new Set<Message>();
  #history = EMPTY_HISTORY;
  /** The `idempotencyKey` of the final reply. If it is stored, the turn is complete. */
  #replyKey: string | undefined;
  #isResumed = false;

  constructor(deps: TurnTranscriptDeps) {
    this.#deps = deps;
  }

  get messages(): readonly Message[] {
    return this.#messages;
  }

  /** `messages` without the revisions. */
  get storedMessages(): readonly Message[] {
    return this.#messages.filter((message) => !this.#revisionMessages.has(message));
  }

  /** The assistant messages that this run added. */
  get replies(): readonly AssistantMessage[] {
    return this.#replies;
  }

  /** The messages of previous turns, from the last `loadHistory` call. Hooks receive them, so they are copies if needed. */
  get history(): readonly Message[] {
    const { messages } = this.#history;
    return this.#deps.hasHistoryHooks() ? copyMessages(messages) : messages;
  }

  get isResumed(): boolean {
    return this.#isResumed;
  }

  /** Returns the user message that is stored with `idempotencyKey`. */
  findUserMessage(idempotencyKey: string | undefined): Promise<AppendResult | undefined> {
    return this.#deps.writer.findByKey(idempotencyKey);
  }

  /** Stores `message` and `pendingTurn` atomically. The result's `appended` is `false` if the message was stored before. */
  async appendUserMessage(
    message: UserMessage,
    pendingTurn: Awaited<TurnOptions["pendingTurn"]>,
  ): Promise<AppendResult | undefined> {
    const { writer } = this.#deps;
    return writer.append({ message: await writer.applyWriteHooks(message), pendingTurn });
  }

  /** Starts a new turn. `message` is the original, because the stored copy has its credentials redacted. */
  async start(messageId: string, message: UserMessage): Promise<{ isFirstTurn: boolean }> {
    const { reader } = this.#deps;
    this.#setReplyKey(messageId);
    this.#messages.push(toModelMessage(message) as Message);
    return { isFirstTurn: await reader.startTurn(messageId) };
  }

  /**
   * Continues the turn of a stored user message, or returns its final reply if the turn is complete. An interrupted
   * tool call gets an error result and is not executed again.
   */
  async resume({ messageId, message }: AppendResult): Promise<AssistantMessage | undefined> {
    const { reader, writer } = this.#deps;
    this.#setReplyKey(messageId);
    const storedReply = await writer.findByKey(this.#replyKey);
    if (storedReply) return storedReply.message as AssistantMessage;

    this.#isResumed = true;
    const turnMessages = await reader.resumeTurn(messageId);
    if (turnMessages) {
      const { paired, addedResults } = pairToolCalls(turnMessages);
      for (const result of addedResults) await writer.append({ message: result });
      this.#messages.push(...paired);
    } else {
      // Later turns follow this one, so its messages stay in the history. The user message is repeated, but not stored.
      this.#messages.push(wrapUserMessage(toModelMessage(message) as UserMessage, RESUME_PROMPT));
    }
    return undefined;
  }

  /** Sets `history` to the latest previous turns that a request within `budget` may need. */
  async loadHistory(budget: Budget): Promise<History> {
    this.#history = await this.#deps.reader.readHistory(budget);
    return this.#history;
  }

  async addMessage(message: Message & { mediaUrls?: string[] }): Promise<void> {
    const { writer } = this.#deps;
    const isFinal = message.role === "assistant" && getToolCalls(message).length === 0;
    // The final reply is stored with the tools' media, so that a replay sends them too.
    const mediaUrls = isFinal ? collectToolMediaUrls(this.#messages) : [];
    if (mediaUrls.length > 0) message.mediaUrls = mediaUrls;
    const notice = isFinal && createTruncationNotice(message);
    if (notice) {
      message.content = [...message.content, { type: "text", text: notice }];
      this.#deps.events.appendToLastMessage(notice);
    }
    const keyed = isFinal && this.#replyKey ? { ...message, idempotencyKey: this.#replyKey } : message;
    // `start` or `resume` has shown that the key is not stored, and the turn lease keeps it so.
    await writer.append({
      message: await writer.applyWriteHooks(keyed),
      idempotencyLookup: keyed === message ? "scan" : "caller-checked",
    });
    this.#messages.push(message);
    if (message.role !== "assistant") return;

    this.#replies.push(message);
    const outputTokens = this.#replies.reduce((sum, { usage }) => sum + usage.output, 0);
    this.#deps.events.emit({ stream: "usage", data: { outputTokens } });
    if (!this.#deps.callbacks.onBlockReply && !this.#deps.callbacks.onBlockReplyFlush) return;
    // The message is already stored, so an abort only ends the wait for the callbacks.
    await raceWithSignal(this.#emitBlockReply(message), this.#deps.signal).catch(() => {});
  }

  /** Adds a rejected reply and the request to revise it. Neither is stored, so later turns see only the accepted reply. */
  addRevisionRequest(draft: AssistantMessage, prompt: string): void {
    this.#replies.push(draft);
    const request: Message = { role: "user", content: prompt, timestamp: this.#deps.clock.now() };
    this.#messages.push(draft, request);
    this.#revisionMessages.add(draft).add(request);
  }

  async addTextReply({
    text,
    source,
    candidate,
    usage,
    mediaUrls,
    isTruncated,
    isStreamed,
  }: TextReply): Promise<AssistantMessage> {
    if (!isStreamed) {
      const stream = this.#deps.events.createMessageStream();
      stream.onText(text);
      stream.finish();
    }
    const reply: AssistantMessage = {
      role: "assistant",
      api: source,
      provider: candidate?.provider ?? "",
      model: candidate?.model ?? "",
      stopReason: isTruncated ? "length" : "stop",
      timestamp: this.#deps.clock.now(),
      content: text ? separateReplyReasoning([{ type: "text", text }]) : [],
      ...(mediaUrls?.length && { mediaUrls }),
      usage: createUsage(usage ?? {}),
    };
    await this.addMessage(reply);
    return reply;
  }

  #setReplyKey(userMessageId: string): void {
    if (this.#deps.isIdempotent) this.#replyKey = `reply:${userMessageId}`;
  }

  async #emitBlockReply(message: AssistantMessage): Promise<void> {
    const { events, callbacks } = this.#deps;
    const payload = toReplyPayload(message);
    if (payload) await events.invokeCallback(() => callbacks.onBlockReply?.({ text: "", ...payload }));
    await events.invokeCallback(() => callbacks.onBlockReplyFlush?.());
  }
}
