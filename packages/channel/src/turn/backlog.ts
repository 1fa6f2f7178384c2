// Implements `messages.queue`. A waiting message keeps its ingress claim and its task in the session queue. It is
// merged into another only after the transcript stores both, so no crash or failure in between can lose it.
import { type Clock, getErrorMessage, type Logger, sleep } from "@oc/core";
import { type QueueSettings, resolveQueueSettings } from "../config/queue.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyOptions } from "../model/reply-options.ts";
import { getSessionQueueKey } from "../model/turn-target.ts";
import { matchResetTrigger, parseCommand } from "../policy/command-detection.ts";
import { buildRunParams } from "./agent-input.ts";
import type { IngressClaim } from "./ingress-claim.ts";

interface BacklogDeps {
  clock: Clock;
  logger: Logger;
}

export interface QueuedMessage {
  readonly message: InboundMessage;
  readonly options: ReplyOptions;
  readonly claim: IngressClaim;
  readonly isMuted: boolean;
  /** Whether the agent replies to it, and neither a `replyResolver` nor a `reply_dispatch` hook can. */
  readonly isForAgent: boolean;
  /** Whether the session was busy when it arrived. */
  readonly isDeferred: boolean;
}

function isPrompt({ message: { config, command }, isForAgent }: QueuedMessage): boolean {
  return isForAgent && !parseCommand(command.text, command) && matchResetTrigger(config, command.text) === undefined;
}

/** One message's position among those of its session, from its arrival to the end of its turn. */
export class BacklogEntry {
  readonly queued: QueuedMessage;
  /** `ready` follows the inbound hooks. `merged` and `dropped` messages get no turn. */
  #state: "new" | "ready" | "running" | "merged" | "dropped" = "new";
  #abortRun: (() => void) | undefined;
  readonly #entries: BacklogEntry[];
  readonly #settings: QueueSettings;
  readonly #deps: BacklogDeps;
  readonly #arrivedAt: number;
  readonly #isPrompt: boolean;
  /** Equal for the messages of one chat. */
  readonly #chatKey: string;
  /** Equal for the messages that one turn may reply to, because they have the same route, sender and permissions. */
  readonly #turnKey: string;

  constructor(queued: QueuedMessage, entries: BacklogEntry[], settings: QueueSettings, deps: BacklogDeps) {
    const { message, options, isMuted } = queued;
    this.queued = queued;
    this.#entries = entries;
    this.#settings = settings;
    this.#deps = deps;
    this.#arrivedAt = deps.clock.now();
    this.#isPrompt = isPrompt(queued);
    this.#chatKey = JSON.stringify([message.target, isMuted]);
    this.#turnKey = this.#chatKey + JSON.stringify(buildRunParams(message, options));
  }

  get isMerged(): boolean {
    return this.#state === "merged";
  }

  get #isWaiting(): boolean {
    const { claim, options } = this.queued;
    return this.#state === "ready" && this.#isPrompt && !claim.signal?.aborted && !options.abortSignal?.aborted;
  }

  /** Call it when no inbound hook has handled the message. It applies `cap`, and the mode `interrupt`. */
  markReady(): void {
    if (this.#state !== "new") return;
    this.#state = "ready";
    const { cap, drop } = this.#settings;
    const waiting = this.#entries.filter((entry) => entry.#isWaiting && entry.queued.isDeferred);
    const dropped = drop === "summarize" || waiting.length <= cap ? undefined : waiting.at(drop === "old" ? 0 : -1);
    if (dropped) {
      dropped.#state = "dropped";
      const { id = "", target } = dropped.queued.message;
      this.#deps.logger.warn(
        `Dropped the message "${id}" of sessionKey "${target.sessionKey}": messages.queue.cap is ${cap}, and drop is "${drop}"`,
      );
    }
    for (const entry of this.#entries) entry.#abortIfInterrupted();
  }

  /** Starts the message's turn. Returns `false` if it gets none. */
  start(): boolean {
    if (this.#state === "merged" || this.#state === "dropped") return false;
    this.#state = "running";
    return true;
  }

  /** Returns the later messages that this turn also replies to. In the mode `collect`, it first waits for a pause. */
  async collect(signal: AbortSignal): Promise<BacklogEntry[]> {
    const { mode, cap, drop, debounceMs } = this.#settings;
    const { clock } = this.#deps;
    while (mode === "collect" && this.queued.isDeferred && this.#listFollowers().length + 1 < cap) {
      const remainingMs = (this.#listFollowers().at(-1) ?? this).#arrivedAt + debounceMs - clock.now();
      if (remainingMs <= 0 || remainingMs > debounceMs) break;
      await sleep(clock, remainingMs, signal);
    }
    const followers = this.#listFollowers();
    if (mode === "collect" || mode === "interrupt") return followers;
    const excessCount = this.#entries.filter((entry) => entry.#isWaiting).length + 1 - cap;
    return drop === "summarize" ? followers.slice(0, Math.max(excessCount, 0)) : [];
  }

  /** Call it when the transcript has stored this message with those of `merged`. `abortRun` interrupts the turn. */
  async markStored(merged: BacklogEntry[], abortRun: () => void): Promise<void> {
    for (const entry of merged) entry.#state = "merged";
    for (const { queued } of merged) {
      await queued.claim.adopt().catch((error: unknown) => {
        this.#deps.logger.warn(`A merged message may be answered again: ${getErrorMessage(error)}`);
      });
    }
    this.#abortRun = abortRun;
    this.#abortIfInterrupted();
  }

  /** Whether the next message steers this turn, which should then end before its next tool call. */
  isSteered(): boolean {
    const [next] = this.#listFollowers();
    return next !== undefined && next.#settings.mode === "steer";
  }

  #abortIfInterrupted(): void {
    if (!this.#abortRun) return;
    const isInterrupting = (entry: BacklogEntry): boolean =>
      entry.#isWaiting && entry.#settings.mode === "interrupt" && entry.#chatKey === this.#chatKey;
    if (this.#entries.some(isInterrupting)) this.#abortRun();
  }

  /** Returns the waiting messages that directly follow this one, and that the same turn may reply to. */
  #listFollowers(): BacklogEntry[] {
    if (!this.#isPrompt) return [];
    const subsequent = this.#entries
      .slice(this.#entries.indexOf(this) + 1)
      .filter((entry) => entry.#state !== "merged" && entry.#state !== "dropped");
    const endIndex = subsequent.findIndex((entry) => !entry.#isWaiting || entry.#turnKey !== this.#turnKey);
    return endIndex < 0 ? subsequent : subsequent.slice(0, endIndex);
  }
}

/** The messages of each session that are running or waiting in this process. */
export class Backlog {
  readonly #entriesBySession = new Map<string, BacklogEntry[]>();
  readonly #deps: BacklogDeps;

  constructor(deps: BacklogDeps) {
    this.#deps = deps;
  }

  /** Returns `undefined` if `messages.queue` is unset. */
  add(queued: QueuedMessage): BacklogEntry | undefined {
    const { config, target } = queued.message;
    const settings = resolveQueueSettings(config, target.channel);
    if (!settings) return undefined;
    const entries = this.#entriesBySession.getOrInsert(getSessionQueueKey(target), []);
    const entry = new BacklogEntry(queued, entries, settings, this.#deps);
    entries.push(entry);
    return entry;
  }

  remove(entry: BacklogEntry): void {
    const key = getSessionQueueKey(entry.queued.message.target);
    const entries = this.#entriesBySession.get(key) ?? [];
    entries.splice(entries.indexOf(entry), 1);
    if (entries.length === 0) this.#entriesBySession.delete(key);
  }
}
