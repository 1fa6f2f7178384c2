import { type AssistantMessage, extractText, type Message, raceWithSignal, trimToUndefined } from "@oc/core";
import { joinParagraphs } from "../messages/content-blocks.ts";
import type { HookBus } from "./hook-bus.ts";
import type { AgentHookContext } from "./types.ts";

const MAX_REVISIONS = 3;

/** Runs `before_agent_finalize` on each final reply of one run, and enforces the limits on revisions. */
export class ReplyReviewer {
  readonly #hooks: Pick<HookBus, "has" | "run">;
  readonly #context: AgentHookContext;
  readonly #signal: AbortSignal;
  /** For each revision so far, its `retry` key. */
  readonly #usedKeys: (string | undefined)[] = [];

  constructor(hooks: Pick<HookBus, "has" | "run">, context: AgentHookContext, signal: AbortSignal) {
    this.#hooks = hooks;
    this.#context = context;
    this.#signal = signal;
  }

  /** Returns the text that asks the model to revise `reply`, or `undefined` if `reply` is accepted. */
  async findRevisionPrompt(
    reply: AssistantMessage,
    { history, messages }: Record<"history" | "messages", readonly Message[]>,
  ): Promise<string | undefined> {
    if (!this.#hooks.has("before_agent_finalize")) return undefined;
    const { runId, sessionId, sessionKey, workspaceDir: cwd } = this.#context;
    const event = {
      ...{ runId, sessionId, sessionKey, cwd, provider: reply.provider, model: reply.model },
      stopHookActive: this.#usedKeys.length > 0,
      lastAssistantMessage: extractText(reply.content),
      messages: [...history, ...messages, reply],
    };
    const result = await raceWithSignal(this.#hooks.run("before_agent_finalize", event, this.#context), this.#signal);
    if (this.#usedKeys.length >= MAX_REVISIONS) return undefined;

    for (const { reason, retry } of result?.revisions ?? []) {
      const instruction = trimToUndefined(retry?.instruction);
      const key = instruction && (trimToUndefined(retry?.idempotencyKey) ?? instruction);
      const isExhausted = key && this.#usedKeys.filter((used) => used === key).length >= (retry?.maxAttempts ?? 1);
      const prompt = joinParagraphs(trimToUndefined(reason), instruction);
      if (isExhausted || !prompt) continue;
      this.#usedKeys.push(key);
      return prompt;
    }
    return undefined;
  }
}
