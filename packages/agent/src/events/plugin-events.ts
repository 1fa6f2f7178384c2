import { type ConfigService, resolveAgentId } from "@oc/config";
import {
  type Clock,
  getErrorMessage,
  isRecord,
  isThenable,
  type Json,
  type Listeners,
  type Logger,
  type Redactor,
  type Registration,
  Registry,
  redactValue,
  trimToUndefined,
} from "@oc/core";
import { createRegistrationError } from "../errors.ts";
import type { ConversationAccess } from "../sessions/conversation-access.ts";
import { stringifyPluginJson } from "../sessions/plugin-json.ts";
import { createRunContextApi, type RunContextApi } from "./run-context.ts";
import type { RunStates } from "./run-states.ts";
import type { AgentEvent, RunEvent } from "./types.ts";

/** A plugin with one of these ids must not be able to imitate the host's events. */
const HOST_STREAMS = /^(lifecycle|assistant|thinking|tool|usage|approval|compaction|error)$/;

/** The argument of `api.agent.events.registerAgentEventSubscription`. */
export interface AgentEventSubscription {
  /** Unique within the plugin. */
  id: string;
  description?: string;
  /** Default: every stream. */
  streams?: readonly string[];
  /** `context` is the plugin's run context for `event.runId`. A throw or rejection is logged. */
  handle(
    event: AgentEvent,
    context: {
      getRunContext(namespace: string): Json | undefined;
      setRunContext(namespace: string, value: Json): boolean;
      clearRunContext(namespace?: string): void;
    },
  ): unknown;
}

/** Emits an agent event on the stream `<pluginId>` or `<pluginId>.<suffix>`. `data` that is no object becomes `{ value }`. */
export type EmitAgentEvent = (params: {
  runId: string;
  stream: string;
  data: Json;
  /** Used only for a run that this process is not executing. */
  sessionKey?: string;
}) => { emitted: true; stream: string } | { emitted: false; reason: string };

/** One plugin's access to runs. */
export interface PluginRunEvents {
  /** Throws `AGENT_REGISTRATION_INVALID` for a malformed subscription or a duplicate id. */
  subscribe(subscription: AgentEventSubscription): Registration;
  emitAgentEvent: EmitAgentEvent;
  runContext: RunContextApi;
}

export interface PluginRunEventsDeps {
  runStates: RunStates;
  listeners: Pick<Listeners<AgentEvent>, "add" | "emit">;
  conversationAccess: Pick<ConversationAccess, "filterListener">;
  config: Pick<ConfigService, "current">;
  redactor: Redactor;
  clock: Clock;
  logger: Logger;
}

export function createPluginRunEvents(
  { runStates, listeners, conversationAccess, config, redactor, clock, logger }: PluginRunEventsDeps,
  pluginId: string,
): PluginRunEvents {
  const runContext = createRunContextApi(runStates, pluginId, logger);
  const subscriptions = new Registry<AgentEventSubscription>((id) =>
    createRegistrationError(`The subscription id "${id}" is already registered`),
  );

  function callSubscription(subscription: AgentEventSubscription, event: AgentEvent): unknown {
    const { runId, stream } = event;
    if (subscription.streams?.length && !subscription.streams.includes(stream)) return undefined;
    const result = subscription.handle(event, {
      getRunContext: (namespace) => runContext.getRunContext({ runId, namespace }),
      setRunContext: (namespace, value) => runContext.setRunContext({ runId, namespace, value }),
      clearRunContext: (namespace) => runContext.clearRunContext({ runId, namespace }),
    });
    if (isThenable(result)) runStates.retainDuring(runId, Promise.resolve(result));
    return result;
  }

  function emitEvent({ runId, stream, data, sessionKey = "" }: Parameters<EmitAgentEvent>[0]): void {
    if (!trimToUndefined(runId)) throw new Error("runId must be a non-empty string");
    if (!`${stream}.`.startsWith(`${pluginId}.`) || HOST_STREAMS.test(stream))
      throw new Error(`stream must be "${pluginId}" or start with "${pluginId}.", and not be one of the host's`);
    const value: unknown = JSON.parse(stringifyPluginJson("data", data));
    const event = { stream, data: { ...(isRecord(value) ? value : { value }), pluginId } } as RunEvent;
    const state = runStates.open(runId);
    if (!state || state.events?.isEnded) throw new Error(`The run "${runId}" has ended`);
    if (state.events) {
      state.events.emit(event);
      return;
    }
    const origin = { runId, sessionKey, sessionId: "", agentId: resolveAgentId(config.current(), { sessionKey }) };
    const redacted = redactValue(redactor, event) as RunEvent;
    listeners.emit({ ...origin, seq: ++state.eventCount, ts: clock.now(), ...redacted });
  }

  return {
    runContext,
    subscribe(subscription) {
      const id = trimToUndefined(subscription?.id);
      if (!id || typeof subscription.handle !== "function" || !Array.isArray(subscription.streams ?? [])) {
        const message = "A subscription requires an id and a handle function, and streams must be an array";
        throw createRegistrationError(message);
      }
      const { names } = subscriptions.register(id, subscription);
      const listener = (event: AgentEvent): unknown => callSubscription(subscription, event);
      return { names, remove: listeners.add(conversationAccess.filterListener(pluginId, listener)) };
    },
    emitAgentEvent(params) {
      try {
        emitEvent(params);
        return { emitted: true, stream: params.stream };
      } catch (error) {
        return { emitted: false, reason: getErrorMessage(error) };
      }
    },
  };
}
