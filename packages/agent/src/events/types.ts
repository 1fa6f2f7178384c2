import type { ImageBlock, TextBlock } from "@oc/core";

/** A chunk of a streamed message. */
export type TextDelta = {
  /** The message so far, including `delta`. */
  text: string;
  delta: string;
  /** Set if `text` replaces what a failed model request has streamed. `delta` then equals `text`, and may be empty. */
  replace?: true;
};

/** A run emits `start` first, and either `end` or `error` last. Times are epoch milliseconds. */
export type LifecycleEventData =
  | { phase: "start"; startedAt: number }
  | { phase: "end"; stopReason: string; aborted: boolean; endedAt: number }
  | { phase: "error"; error: string; endedAt: number };

/** Credentials in `args`, `partialResult` and `result` are redacted. */
export type ToolEventData = { name: string; toolCallId: string } & (
  | { phase: "start"; args: unknown }
  | { phase: "update"; partialResult: unknown }
  | { phase: "result"; isError: boolean; result: { content: (TextBlock | ImageBlock)[]; details: unknown } }
);

/** The streams with untyped data: OpenClaw's other names, or a name with a plugin prefix. */
export type HarnessStream =
  "error" | "item" | "plan" | "approval" | "command_output" | "patch" | "compaction" | `${string}.${string}`;

/** The content of an event. Test `stream` to narrow `data`. */
export type RunEvent =
  | { stream: "lifecycle"; data: LifecycleEventData }
  | { stream: "assistant"; data: TextDelta }
  | { stream: "thinking"; data: TextDelta }
  | { stream: "tool"; data: ToolEventData }
  | { stream: "usage"; data: { outputTokens: number } }
  | { stream: HarnessStream; data: Record<string, unknown> };

/** Identifies the run that emitted an event. */
export interface EventOrigin {
  runId: string;
  agentId: string;
  sessionKey: string;
  sessionId: string;
}

/** An event as `onAgentEvent` listeners receive it. Test `stream` to narrow `data`. */
export type AgentEvent = RunEvent &
  EventOrigin & {
    /** Starts at 1 in each run, and has no gaps. */
    seq: number;
    /** Epoch milliseconds. */
    ts: number;
  };

/** The streaming callbacks of one run. A throw or rejection is logged and does not affect the run. */
export interface RunEventCallbacks {
  /** Called for each chunk of assistant text. `text` restarts after a tool call, and with `replace`. */
  onPartialReply?(partial: TextDelta): unknown;
  /** Called for each event of this run. */
  onAgentEvent?(event: RunEvent): unknown;
}
