import { onTestFinished } from "vitest";
import { createTestHost } from "./create-test-host.ts";

/**
 * Creates a runtime with the channel `chat`. `sent` records the `deliver` calls, and `outboundMessages` the `outbound`
 * calls.
 */
export function createChatHost(options) {
  const host = createTestHost(options);
  const sent = [];
  const outboundMessages = [];
  const sendText = async (message) => ({ messageId: `out${outboundMessages.push(message)}` });
  const outbound = { sendText, textChunkLimit: 12 };
  host.registerChannel({ id: "chat", outbound });

  const sendMessage = (Body, { ctx, deliver = async (payload) => sent.push(payload), ...overrides } = {}) =>
    host.reply.dispatchReplyWithBufferedBlockDispatcher({
      cfg: host.cfg,
      ctx: { Body, Provider: "chat", To: "ada", SessionKey: "agent:main:chat:direct:ada", ChatType: "direct", ...ctx },
      dispatcherOptions: { deliver, beforeDeliver: (payload) => payload },
      ...overrides,
    });
  const registerHook = (name, handler) => host.runtime.agent.hooks.register({ id: "test" }, name, handler);
  return {
    ...host,
    sendMessage,
    registerHook,
    sent,
    outboundMessages,
    outbound,
    getSentTexts: () => sent.map(({ text }) => text),
  };
}

/** Creates a `replyResolver` that remains pending until `finish` is called. */
export function createPendingResolver() {
  const { promise, resolve } = Promise.withResolvers();
  onTestFinished(() => resolve());
  return { replyResolver: () => promise, finish: (text) => resolve({ text }) };
}

export function createLifecycleSpy(calls, overrides = {}) {
  const names = ["onAdopted", "onDeferred", "onDeferredHeartbeat", "onCancelled", "onFailed"];
  const spies = Object.fromEntries(names.map((name) => [name, async () => void calls.push(name)]));
  return { turnAdoptionLifecycle: { ...spies, deferredHeartbeatIntervalMs: 100_000, ...overrides } };
}
