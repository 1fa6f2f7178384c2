import { type Clock, getErrorMessage, type Logger, raceWithSignal, withTimeout } from "@oc/core";
import type { LlmHost } from "@oc/llm-host";
import type { Sessions } from "@oc/session-store";
import type { RunSession } from "../settings/run-session.ts";
import type { ContextEngineRegistry, EngineInstance } from "./registry.ts";
import type { EngineSession } from "./types.ts";

const OPERATION_TIMEOUT_MS = 120_000;

export interface EngineInvokerDeps {
  registry: Pick<ContextEngineRegistry, "getInstance">;
  sessions: Pick<Sessions, "resolveStorePath" | "formatSqliteSessionFileMarker">;
  llm: Pick<LlmHost, "forContextEngine">;
  clock: Clock;
  logger: Logger;
}

/**
 * Runs `operation` on the session's context engine. Resolves to `undefined` if no engine is configured, or if the
 * operation fails, times out or is aborted. A failure is logged, and the turn continues without the engine.
 */
export type InvokeEngine = <Result>(
  scope: { session: RunSession; signal: AbortSignal; timeoutMs?: number },
  operation: (instance: EngineInstance, engineSession: EngineSession) => Promise<Result>,
) => Promise<Result | undefined>;

export function createEngineInvoker({ registry, sessions, llm, clock, logger }: EngineInvokerDeps): InvokeEngine {
  function toEngineSession({ scope }: EngineInstance, session: RunSession): EngineSession {
    const { agentId, sessionId, sessionKey } = session;
    const storePath = sessions.resolveStorePath(session.storePath ?? session.config.session?.store, { agentId });
    const sessionFile = sessions.formatSqliteSessionFileMarker({ agentId, sessionId, storePath });
    const runtimeContext = { llm: llm.forContextEngine(scope, { agentId, sessionKey }) };
    return { sessionId, sessionKey, sessionFile, runtimeContext };
  }

  return async ({ session, signal, timeoutMs = OPERATION_TIMEOUT_MS }, operation) => {
    const result = registry
      .getInstance(session)
      ?.then((instance) => operation(instance, toEngineSession(instance, session)));
    if (!result) return undefined;
    try {
      return await withTimeout(clock, timeoutMs, raceWithSignal(result, signal));
    } catch (error) {
      if (!signal.aborted) logger.warn(`Continuing without the context engine: ${getErrorMessage(error)}`);
      return undefined;
    }
  };
}
