import type { Usage } from "./messages.ts";

interface IngressEventIdentity {
  channelId: string;
  accountId: string;
  eventId: string;
}

/** The operations that services report, by kind. No field contains conversation text or a secret. */
export interface Operations {
  enqueue: { input: IngressEventIdentity; output: never };
  /** A drain's call of its handler. `attemptCount` counts the earlier attempts. */
  dispatch: { input: IngressEventIdentity & { attemptCount: number; traceParent?: string }; output: never };
  /** A channel's message, until its reply is delivered. Only a recovered one has `traceParent`. */
  message: { input: { channelId?: string; isRecovery?: boolean; traceParent?: string }; output: never };
  turn: {
    input: { runId: string; agentId: string; sessionId: string; trigger?: string; jobId?: string; pluginId?: string };
    output: { provider?: string; model?: string; stopReason: string };
  };
  modelCall: {
    input: { provider: string; model: string; baseUrl: string; agentId: string; pluginId?: string };
    output: { usage: Usage; costUsd?: number; stopReason: string };
  };
  /** `name` is absent if the model has called a tool that does not exist. */
  toolCall: { input: { name?: string; toolCallId: string }; output: { isError: boolean } };
  /** One request to a channel's platform. */
  delivery: { input: object; output: never };
  /** `lagMs` is the delay from the job's due time. A run that is requested before that time has none. */
  job: { input: { jobId: string; runId: string; lagMs?: number }; output: { isError: boolean } };
}

/** The port through which services report their work. `@oc/telemetry` implements it with OpenTelemetry. */
export interface Observer {
  /** Calls `work` synchronously and returns its result. Operations that start inside `work` are children of this one. */
  observe<Kind extends keyof Operations, Result>(
    kind: Kind,
    input: Operations[Kind]["input"],
    work: () => Result,
    describeResult?: (result: Awaited<Result>) => Operations[Kind]["output"],
  ): Result;
  /** Returns the W3C `traceparent` of the current operation, for a record from which any host may continue it. */
  getTraceParent(): string | undefined;
}

/** An `Observer` that records nothing. */
export const silentObserver: Observer = {
  observe: (_kind, _input, work) => work(),
  getTraceParent: () => undefined,
};
