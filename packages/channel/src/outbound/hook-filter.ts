import type { Agent } from "@oc/agent";
import { getErrorMessage, isRecord } from "@oc/core";
import type { Database } from "@oc/db";
import { stringifyId } from "../model/ids.ts";
import { hasNonTextContent, type ReplyPayload } from "../model/reply-payload.ts";
import { buildMessageKey } from "../model/reply-route.ts";
import { buildHookContext, type TurnTarget } from "../model/turn-target.ts";
import type { ExpiringSet } from "../registry/expiring-set.ts";
import type { OutboundHookFilter } from "./dispatcher-types.ts";

/** Records the ids in `result`, the return value of a channel's `deliver` or `sendText`, for echo detection. */
export function recordSentIds(sentKeys: ExpiringSet, target: TurnTarget, result: unknown): void {
  if (!isRecord(result)) return;
  const ids = [result.messageId, result.messageIds].flat().filter(stringifyId);
  for (const id of ids) sentKeys.add(buildMessageKey(target, id));
}

export interface HookFilterDeps {
  hooks: Agent["hooks"];
  /** The messages that this host sent, which some platforms echo as inbound messages. */
  sentKeys: ExpiringSet;
  db: Pick<Database, "flush">;
}

/**
 * Creates the filter that runs the outbound hooks for `target`. It passes a payload on only when the writes that
 * precede it are on disk. After `signal` aborts, it cancels every payload.
 */
export function createHookFilter(
  { hooks, sentKeys, db }: HookFilterDeps,
  target: TurnTarget,
  signal?: AbortSignal,
): OutboundHookFilter {
  const context = buildHookContext(target);
  const { channel, sessionKey, threadId, to = "" } = target;

  return {
    async apply(input, { kind }) {
      if (signal?.aborted) return null;
      const payloadResult = await hooks.run(
        "reply_payload_sending",
        { payload: input, kind, channel, sessionKey },
        context,
      );
      if (payloadResult?.cancel) return null;
      const payload: ReplyPayload = payloadResult?.payload ?? input;
      const event = { to, content: payload.text ?? "", replyToId: payload.replyToId, threadId };
      const textResult = await hooks.run("message_sending", event, context);
      if (textResult?.cancel) return null;
      const result = typeof textResult?.content === "string" ? { ...payload, text: textResult.content } : payload;
      if (!result.text?.trim() && !hasNonTextContent(result)) return null;
      await db.flush?.();
      return result;
    },
    reportOutcome({ text: content = "" }, outcome) {
      const success = "result" in outcome;
      if (success) recordSentIds(sentKeys, target, outcome.result);
      const error = success ? undefined : getErrorMessage(outcome.error);
      void hooks.run("message_sent", { to, content, success, error }, context);
    },
  };
}
