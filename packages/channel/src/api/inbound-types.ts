import type { Config } from "@oc/config";
import type { MaybePromise } from "@oc/core";
import type { HistoryEntry, MsgContext } from "../model/message-context.ts";
import type { TurnLifecycle } from "../model/reply-options.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import type { DispatcherOptions, DispatchResult, ReplyInfo } from "../outbound/dispatcher-types.ts";
import type { Typing } from "../outbound/typing.ts";
import type { LoopGuardSources, PairEvent } from "../policy/loop-guard.ts";
import type { ChannelSessions, RecordOptions } from "../session/recorder.ts";
import type { IngressAccess } from "./access/types.ts";
import type { buildContext } from "./build-context.ts";
import type { TurnFunctions, TurnParams } from "./reply.ts";

/** What to do with a message. `observeOnly` runs the turn without delivery; `handled` and `drop` skip it. */
export interface Admission {
  kind: "dispatch" | "observeOnly" | "handled" | "drop";
  reason?: string;
}

export interface InboundResult {
  admission: Admission;
  /** `false` if the message was dropped or handled before its turn. */
  dispatched: boolean;
  ctxPayload?: MsgContext;
  routeSessionKey?: string;
  dispatchResult?: DispatchResult;
}

export interface BaseTurn {
  channel: string;
  accountId?: string;
  ctxPayload: MsgContext;
  /** Default `{ kind: "dispatch" }`. */
  admission?: Admission;
  /** Drops the message while this sender and receiver exceed their rate limit. */
  botLoopProtection?: PairEvent & LoopGuardSources;
  /** Options for recording the session. */
  record?: RecordOptions & { sessionKey?: string };
  /** Awaited after the session is recorded and before the turn. */
  afterRecord?(): unknown;
  /** A group's buffer of unanswered messages, which is cleared after the turn. */
  history?: { isGroup: boolean; historyKey: string; historyMap: Map<string, HistoryEntry[]>; limit: number };
  /** Receives the error if recording the session or `afterRecord` fails. The call still rejects. */
  onPreDispatchFailure?(error: unknown): unknown;
}

/** The host supplies the store path, the session recorder and the dispatcher. */
interface RoutedFields {
  cfg: Config;
  route: { agentId: string; sessionKey: string };
}

interface RecorderFields extends Pick<ChannelSessions, "recordInboundSession"> {
  routeSessionKey: string;
  storePath: string;
}

export interface ProviderDeliveryInfo extends ReplyInfo {
  /** Throws if the turn has been aborted. */
  assertPlatformSendAuthorized(): void;
  /** `hooksApplied` prevents the SDK's `sendDurableMessageBatch`, which receives this function, from running the hooks again. */
  onPlatformSendDispatch: (() => Promise<void>) & { hooksApplied: true };
}

export interface DeliveringTurn extends BaseTurn, Omit<TurnParams, "ctx"> {
  delivery: {
    /** Sends one payload. In a routed turn, a result of `{ visibleReplySent: false }` excludes it from the counts. */
    deliver?(payload: ReplyPayload, info: ReplyInfo): Promise<unknown>;
    /** Replaces `deliver`, for a channel that sends through its own `outbound` adapter. The outbound hooks have run. */
    deliverWithProviderMessageSending?(payload: ReplyPayload, info: ProviderDeliveryInfo): Promise<unknown>;
    /** Rewrites a payload before `deliver`. `null` cancels it. */
    preparePayload?(payload: ReplyPayload, info: ReplyInfo): MaybePromise<ReplyPayload | null>;
    /** Receives the result of each successful `deliver`. */
    onDelivered?(payload: ReplyPayload, info: ReplyInfo, result: unknown): unknown;
    /** Receives each delivery error. By default it is logged. */
    onError?: DispatcherOptions["onError"];
  };
  dispatcherOptions?: Omit<DispatcherOptions, "deliver">;
  /** If set, even to `{}`, the configured `responsePrefix` and the channel's `transformReplyPayload` apply. */
  replyPipeline?: Pick<DispatcherOptions, "transformReplyPayload" | "typingCallbacks"> & { typing?: Typing };
}

/** The argument of `inbound.dispatch`. */
export type RoutedTurn = DeliveringTurn & RoutedFields;

/** The argument of `inbound.dispatchReply`: the plugin supplies the session recorder and the dispatch function. */
export type AssembledTurn = DeliveringTurn &
  RecorderFields &
  Pick<TurnFunctions, "dispatchReplyWithBufferedBlockDispatcher"> & { agentId: string };

export type DispatchSkipReason = "outboundEcho" | "botLoopProtection" | "observeOnly";

/** The argument of `inbound.runPreparedReply`: the plugin's `runDispatch` generates and delivers the reply. */
export type PreparedTurn = BaseTurn &
  (RecorderFields | RoutedFields) & {
    runDispatch(): Promise<DispatchResult>;
    /** Required if `run` receives a `turnAdoptionLifecycle`, which `runDispatch` must then forward. */
    runDispatchLifecycle?: {
      turnAdoptionLifecycle?: TurnLifecycle;
      onDispatchSkipped(reason: DispatchSkipReason): unknown;
    };
  };

export type InboundTurn = RoutedTurn | AssembledTurn | PreparedTurn;

export interface TurnInput {
  id: string;
  rawText: string;
  timestamp?: number;
  textForAgent?: string;
}

export interface EventClass {
  kind: string;
  canStartAgentTurn: boolean;
}

export interface RunParams<Raw, Input extends TurnInput = TurnInput> {
  channel: string;
  accountId?: string;
  raw: Raw;
  adapter: {
    /** Parses the raw event. `null` drops it. */
    ingest(raw: Raw): MaybePromise<Input | null>;
    /** An event without `canStartAgentTurn` ends as `handled`. Default: a message. */
    classify?(input: Input): MaybePromise<EventClass>;
    /** Applies the channel's policy. A `drop` or `handled` admission ends the run. */
    preflight?(input: Input, event: EventClass): MaybePromise<Admission | { admission?: Admission } | null | undefined>;
    /** Builds the turn. */
    resolveTurn(input: Input, event: EventClass, preflight: { admission?: Admission }): MaybePromise<InboundTurn>;
    /** Receives the result, also after a failed turn. Not called if the run ends before `resolveTurn`. */
    onFinalize?(result: InboundResult): unknown;
  };
  /** The ingress claim of the event, which the run settles. */
  turnAdoptionLifecycle?: TurnLifecycle;
  /** Receives the outcome of the run. */
  log?(event: { stage: "finalize"; event: "done" | "drop" | "error"; channel: string; reason?: string }): void;
}

export interface Inbound {
  /** Decides whether a sender may message the bot and run commands. */
  ingress: IngressAccess;
  /** Builds a finalized `MsgContext` from a message, its sender and its route. */
  buildContext: typeof buildContext;
  /** Passes a raw platform event through the steps of `adapter`, and then dispatches the resulting turn. */
  run<Raw, Input extends TurnInput>(params: RunParams<Raw, Input>): Promise<InboundResult>;
  /** Drops outbound echoes and bot loops, records the session, runs the turn and delivers its reply. */
  dispatch(turn: RoutedTurn): Promise<InboundResult>;
  /** `dispatch`, with the caller's session recorder and dispatch function. */
  dispatchReply(turn: AssembledTurn): Promise<InboundResult>;
  /** @deprecated Use `dispatch`. */
  runPreparedReply(turn: PreparedTurn): Promise<InboundResult>;
}
