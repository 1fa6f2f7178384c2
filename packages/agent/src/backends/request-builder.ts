import type { Message } from "@oc/core";
import { FailoverError, omitImages } from "@oc/llm-host";
import { fitMessages } from "../messages/fit-history.ts";
import {
  addPlaceholderReplies,
  hasUnansweredTurn,
  isLastTurnUnanswered,
  omitReasoning,
  omitThroughLastUnansweredTurn,
  omitUnansweredTurns,
} from "../messages/history-repairs.ts";
import { limitImages } from "../messages/image-limits.ts";
import { shortenText } from "../messages/shorten-turn.ts";
import { capToolResult } from "../messages/tool-result-limits.ts";
import { canDependOnContent, findRejectionCause } from "./rejection.ts";
import type { SizeLimits, SizeRejection } from "./size-limits.ts";
import type { AttemptContext } from "./types.ts";

/** Per model call. It exceeds the number of halvings that reduce the default window to its minimum. */
const MAX_REWRITES = 20;
/** Per attempt. */
const MAX_COMPACTIONS = 3;
/** After this many transient failures in a row, the request's content is suspected. */
const PERSISTENT_FAILURE_COUNT = 5;
/** The system prompt is shortened only if it would leave less than this for the messages. */
const MIN_MESSAGES_BYTES = 512;
const MIN_SYSTEM_BYTES = 256;
/** Smaller messages are not suspected of an overflow unless the error reports one. */
const MIN_SUSPECT_BYTES = 2048;

/** One request, within the budget. */
export interface BuiltRequest {
  system: string;
  messages: Message[];
  /** The number of the history's messages that `messages` lacks. */
  omittedCount: number;
  historyBytes: number;
  turnBytes: number;
  /** Includes the system prompt and the tool declarations. */
  totalBytes: number;
}

/** The changes to the attempt's input that rejections have caused. */
interface Rewrites {
  budgetBytes: number;
  repairHistory?(history: readonly Message[]): readonly Message[];
  /** Never applies to the user message: a reply that ignored the user's images would be wrong. */
  omitsImages?: boolean;
  omitsReasoning?: boolean;
  sizeRejection?: SizeRejection;
}

/**
 * Builds each request of one attempt, and rewrites it when the provider rejects it. Otherwise every later turn would
 * send the same rejected history, and the session would never get a reply again.
 */
export class RequestBuilder {
  readonly #attempt: AttemptContext;
  readonly #sizeLimits: SizeLimits;
  #rewrites: Rewrites;
  /** The rewrites of the last accepted request. */
  #acceptedRewrites: Rewrites;
  /** The keys of the rewrites that this model call has tried, each of which is tried once. */
  readonly #triedKeys = new Set<string>();
  #transientFailureCount = 0;
  #compactionCount = 0;

  constructor(attempt: AttemptContext, sizeLimits: SizeLimits) {
    this.#attempt = attempt;
    this.#sizeLimits = sizeLimits;
    this.#rewrites = { budgetBytes: attempt.budgetBytes };
    this.#acceptedRewrites = this.#rewrites;
  }

  /** Returns the history and the turn's messages so far. The assembled user message replaces the stored one. */
  build({ budgetBytes, repairHistory, omitsImages, omitsReasoning }: Rewrites = this.#rewrites): BuiltRequest {
    const { input, turn, toolBytes, maxResultLength } = this.#attempt;
    const { systemPrompt, history, userMessage } = input;
    const filterContent = (messages: readonly Message[]): readonly Message[] => {
      const filtered = omitsImages ? messages.map(omitImages) : messages;
      return omitsReasoning ? filtered.map(omitReasoning) : filtered;
    };
    const availableBytes = budgetBytes - toolBytes;
    const system =
      Buffer.byteLength(systemPrompt) + MIN_MESSAGES_BYTES > availableBytes
        ? shortenText(systemPrompt, Math.max(availableBytes / 2, MIN_SYSTEM_BYTES))
        : systemPrompt;
    const fixedBytes = toolBytes + Buffer.byteLength(system);
    const repaired = repairHistory?.(history) ?? history;
    const steps = turn.transcript.messages.slice(1).map((message) => capToolResult(message, maxResultLength));
    const fitted = fitMessages(
      filterContent(repaired),
      [userMessage, ...filterContent(limitStepImages(steps))],
      budgetBytes - fixedBytes,
    );
    const { historyBytes, turnBytes } = fitted;
    return {
      system,
      messages: [...fitted.history, ...fitted.turn],
      omittedCount: Math.max(history.length, repaired.length) - fitted.history.length,
      historyBytes,
      turnBytes,
      totalBytes: fixedBytes + historyBytes + turnBytes,
    };
  }

  /** Compacts the session if the turn's steps have displaced history from `request`. Returns whether to build it again. */
  async compactIfDisplaced({ omittedCount }: BuiltRequest): Promise<boolean> {
    const { turn, budgetBytes } = this.#attempt;
    const isRewritten = this.#rewrites.budgetBytes < budgetBytes || this.#rewrites.repairHistory !== undefined;
    if (omittedCount === 0 || isRewritten || turn.transcript.messages.length === 1) return false;
    return this.#compactionCount++ < MAX_COMPACTIONS && this.#attempt.compact();
  }

  /** Retains the rewrites of `request` for the rest of the attempt, and records its size. */
  recordAccepted({ totalBytes }: BuiltRequest): void {
    const { candidate, turn } = this.#attempt;
    const { sizeRejection, ...rewrites } = this.#rewrites;
    this.#sizeLimits.recordAccepted(candidate, turn.session.sessionId, totalBytes, sizeRejection);
    this.#acceptedRewrites = rewrites;
    this.#reset();
  }

  /** Changes what `build` returns after `request` failed with `error`. Returns whether to send another request now. */
  async rewrite(request: BuiltRequest, error: unknown): Promise<boolean> {
    if (!(error instanceof FailoverError) || error.isCooldown) return false;
    if (error.isTransient) this.#transientFailureCount++;
    for (const change of this.#triedKeys.size < MAX_REWRITES ? this.#listChanges(request, error) : []) {
      if (change === "compact") {
        if (await this.#compactAfterOverflow(request)) return true;
        continue;
      }
      const rewrites = { ...this.#rewrites, ...change };
      const key = JSON.stringify([rewrites, rewrites.repairHistory?.name]);
      if (this.#triedKeys.has(key) || !this.#isEffective(rewrites, request)) continue;
      this.#triedKeys.add(key);
      this.#rewrites = rewrites;
      return true;
    }
    // The content was not the cause, so a retry must not send less than necessary.
    if (this.#transientFailureCount >= PERSISTENT_FAILURE_COUNT) this.#reset();
    return false;
  }

  async #compactAfterOverflow({ totalBytes: bytes }: BuiltRequest): Promise<boolean> {
    if (this.#compactionCount++ >= MAX_COMPACTIONS || !(await this.#attempt.compact(bytes))) return false;
    // No model's window is this small, and such a limit would make every turn compact.
    if (bytes > MIN_SUSPECT_BYTES / 2)
      this.#rewrites = { ...this.#rewrites, sizeRejection: { bytes, isExplicit: true } };
    return true;
  }

  #reset(): void {
    this.#rewrites = this.#acceptedRewrites;
    this.#triedKeys.clear();
    this.#transientFailureCount = 0;
  }

  #isEffective(rewrites: Rewrites, rejected: BuiltRequest): boolean {
    const rebuilt = this.build(rewrites);
    if (rewrites.budgetBytes < this.#rewrites.budgetBytes) return rebuilt.totalBytes < rejected.totalBytes;
    return JSON.stringify(rebuilt.messages) !== JSON.stringify(rejected.messages);
  }

  /** Yields the changes that may resolve `error`: first for the cause that it names, then in order of least loss. */
  *#listChanges(request: BuiltRequest, error: FailoverError): Generator<Partial<Rewrites> | "compact"> {
    const { history } = this.#attempt.input;
    const { repairHistory } = this.#rewrites;
    const cause = findRejectionCause(error);
    if (cause === "images" || error.status === 413) yield { omitsImages: true };
    if (cause === "reasoning") yield { omitsReasoning: true };
    if (cause === "roles" && !repairHistory) yield { repairHistory: addPlaceholderReplies };
    if (cause === "size" || error.status === 413) yield "compact";
    if (cause === "size") return yield halveRequest(request, true);

    if (!canDependOnContent(error)) return;
    if (error.isTransient && this.#transientFailureCount < PERSISTENT_FAILURE_COUNT) return;
    // An overloaded server accepts requests at random, so the success of a smaller one would be no evidence.
    if (error.reason === "overloaded" && !isLastTurnUnanswered(history)) return;
    // A rejected history has made a turn fail before. Without that evidence, only the size is suspected.
    const hasFailedBefore = hasUnansweredTurn(history);
    const isLastRepair = repairHistory === omitThroughLastUnansweredTurn;
    if (hasFailedBefore && !repairHistory)
      yield { repairHistory: addPlaceholderReplies, omitsImages: true, omitsReasoning: true };
    if (hasFailedBefore && !isLastRepair) yield { repairHistory: omitUnansweredTurns };
    if (this.#isSizeSuspect(request)) yield halveRequest(request, false);
    if (hasFailedBefore) yield { repairHistory: omitThroughLastUnansweredTurn };
    // The system prompt is shortened last, and only if the previous turn failed too.
    if (isLastTurnUnanswered(history) && request.totalBytes > MIN_SUSPECT_BYTES) yield halveRequest(request, false);
  }

  #isSizeSuspect({ historyBytes, turnBytes, totalBytes }: BuiltRequest): boolean {
    const { candidate, input } = this.#attempt;
    if (historyBytes + turnBytes <= MIN_SUSPECT_BYTES) return false;
    // The estimate ignores how many tokens a text has per byte, so a size near an accepted one may overflow too.
    return isLastTurnUnanswered(input.history) || totalBytes > this.#sizeLimits.getLargestAccepted(candidate) / 2;
  }
}

/** Limits the images of `steps`, except those of the latest tool results, which the model has not received yet. */
function limitStepImages(steps: readonly Message[]): Message[] {
  const sentCount = steps.findLastIndex(({ role }) => role === "assistant") + 1;
  return [...limitImages(steps.slice(0, sentCount)), ...steps.slice(sentCount)];
}

/** Halves the history, or all messages if the current turn is the larger part. */
function halveRequest({ historyBytes, turnBytes, totalBytes }: BuiltRequest, isExplicit: boolean): Partial<Rewrites> {
  const reducibleBytes = historyBytes + (turnBytes > historyBytes ? turnBytes : 0);
  return { budgetBytes: totalBytes - Math.ceil(reducibleBytes / 2), sizeRejection: { bytes: totalBytes, isExplicit } };
}
