import { isRecord, OcError, type PluginScope, type Registration, trimToUndefined } from "@oc/core";
import type { HookName, LegacyHookEvent, LegacyHookHandler } from "@oc/plugin-sdk";
import type { Runtime } from "@oc/runtime";

/** Maps each legacy event to the hook that emits it. Other events are accepted with a warning, and never fire. */
const HOOKS_BY_EVENT: [event: string, hook: HookName][] = [
  ["agent:bootstrap", "before_prompt_build"],
  ["command:new", "before_reset"],
  ["command:reset", "before_reset"],
  ["message:received", "message_received"],
  ["message:sent", "message_sent"],
  ["session:compact:before", "before_compaction"],
  ["session:compact:after", "after_compaction"],
  ["gateway:startup", "gateway_start"],
  ["gateway:shutdown", "gateway_stop"],
  ["gateway:pre-restart", "gateway_stop"],
];

/** The legacy events that have no equivalent in `api.on`. */
const HOST_HOOKS_BY_EVENT: [event: string, hook: Parameters<Runtime["agent"]["hooks"]["registerHostHook"]>[1]][] = [
  ["command:stop", "command_stop"],
  ["message:transcribed", "message_transcribed"],
  ["message:preprocessed", "message_preprocessed"],
  ["session:patch", "session_patch"],
];

/** Whether `requested` is the event `key`, or a prefix such as `command`. */
const matchesEvent = (requested: string, key: string): boolean => requested === key || key.startsWith(`${requested}:`);

/** Converts the files that an `agent:bootstrap` handler pushed to an addition to the system prompt. */
function buildBootstrapPrompt(files: unknown[]): { appendSystemContext: string } {
  const texts = files
    .filter(isRecord)
    .map(({ name, content }) => trimToUndefined(content) && `## ${name}\n\n${content}`);
  return { appendSystemContext: texts.filter(Boolean).join("\n\n") };
}

/** Implements `api.registerHook` on the hooks of `api.on`, so the operator's hook permissions apply to both. */
export function createLegacyHookBus(
  { agent, config, sessions, channels }: Pick<Runtime, "agent" | "config" | "sessions" | "channels">,
  scope: PluginScope,
) {
  const registeredNames = new Set<string>();

  const isEnabled = (): boolean =>
    config.current().hooks?.internal?.enabled ?? !config.unresolved("hooks.internal.enabled");

  async function sendToChat({ sessionKey, context, messages }: LegacyHookEvent): Promise<void> {
    const session = { agentId: String(context.agentId), sessionKey };
    const entry = await sessions.get(session);
    const payloads = [{ text: messages.join("\n\n") }];
    if (entry) await channels.deliver({ ...session, entry, payloads, config: config.current() });
  }

  function adaptHandler(key: string, handler: LegacyHookHandler) {
    const [type = "", action = ""] = key.split(/:(.*)/);
    const isReset = key === "command:new" || key === "command:reset";
    return async (hookEvent: object, hookContext: object) => {
      if (!isEnabled()) return undefined;
      // `before_reset` also fires when a session expires, which is not a command.
      if (isReset && !("reason" in hookEvent && hookEvent.reason === action)) return undefined;
      if (key === "gateway:pre-restart" && !("restartExpectedMs" in hookEvent)) return undefined;
      const eventFields = type === "agent" ? { bootstrapFiles: [] } : isReset ? {} : hookEvent;
      const context: LegacyHookEvent["context"] = { ...hookContext, ...eventFields, cfg: config.current() };
      const sessionKey = trimToUndefined(context.sessionKey) ?? "";
      const event = { type, action, sessionKey, context, timestamp: new Date(), messages: [] };
      await handler(event);
      if (isReset && event.messages.length > 0) await sendToChat(event);
      return Array.isArray(context.bootstrapFiles) ? buildBootstrapPrompt(context.bootstrapFiles) : undefined;
    };
  }

  return (events: string | string[], handler: LegacyHookHandler, options?: { name?: string }): Registration => {
    const name = trimToUndefined(options?.name);
    if (!name || registeredNames.has(name) || typeof handler !== "function") {
      throw new OcError(
        "PLUGIN_REGISTRATION_INVALID",
        "registerHook requires a handler function and a unique options.name",
      );
    }
    const requestedEvents = [events].flat();
    const isRequested = ([key]: [string, string]): boolean =>
      requestedEvents.some((requested) => matchesEvent(requested, key));
    const listeners = [
      ...HOOKS_BY_EVENT.filter(isRequested).map(([key, hook]) =>
        agent.hooks.register(scope, hook, adaptHandler(key, handler)),
      ),
      ...HOST_HOOKS_BY_EVENT.filter(isRequested).map(([key, hook]) =>
        agent.hooks.registerHostHook(scope, hook, adaptHandler(key, handler)),
      ),
    ];
    const unknownEvents = requestedEvents.filter(
      (requested) => ![...HOOKS_BY_EVENT, ...HOST_HOOKS_BY_EVENT].some(([key]) => matchesEvent(requested, key)),
    );
    registeredNames.add(name);
    return {
      names: [name],
      warnings: unknownEvents.map((event) => `The plugin registered the event ${event}, which this host never fires`),
      remove() {
        for (const { remove } of listeners) remove();
      },
    };
  };
}
