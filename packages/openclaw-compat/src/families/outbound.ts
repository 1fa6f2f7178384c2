// The path of a reply: payloads, send adapters and receipts.

import type { HookName } from "@oc/plugin-sdk";
import { createBatchSender } from "../channel/message-batch.ts";
import type { SdkContext } from "../sdk-context.ts";
import { createDedupeCache } from "../util/dedupe.ts";

export { parseInlineDirectives } from "@oc/channel-text";
export * from "../channel/outbound.ts";
export * from "../channel/polls.ts";
export * from "../channel/presentation.ts";
export * from "../channel/receipts.ts";
export * from "../channel/reply-text.ts";
export * from "../channel/reply-threading.ts";
export * from "../channel/send-adapters.ts";
export * from "../channel/targets.ts";

const ECHO_TTL_MS = 30_000;

/** Hooks that the host fires for every message, so that a channel must not fire them again. */
const HOST_FIRED_HOOKS = ["message_received", "message_sent"];

type MessageIdentity = Partial<Record<"channel" | "accountId" | "conversationId" | "messageId" | "sourceId", string>>;

function listIdentityKeys({
  channel,
  accountId = "default",
  conversationId,
  messageId,
  sourceId,
}: MessageIdentity): string[] {
  return [messageId, sourceId].flatMap((id, index) =>
    id ? JSON.stringify([channel, accountId, conversationId, index, id]) : [],
  );
}

export function bindExports({ runtime, pluginRuntime }: SdkContext) {
  const { hooks } = runtime.agent;
  const sentIdentities = createDedupeCache({ ttlMs: ECHO_TTL_MS, maxSize: 10_000 });
  const hookRunner = {
    hasHooks: (name: HookName) => !HOST_FIRED_HOOKS.includes(name) && hooks.has(name),
  };
  return {
    sendDurableMessageBatch: createBatchSender(runtime, pluginRuntime),
    getGlobalHookRunner: () => hookRunner,
    recordOutboundMessageIdentity(identity: MessageIdentity): void {
      for (const key of listIdentityKeys(identity)) sentIdentities.check(key);
    },
    isRecentOutboundMessageIdentity: (identity: MessageIdentity): boolean =>
      listIdentityKeys(identity).some((key) => sentIdentities.peek(key)),
  };
}
