import type { Sessions } from "@oc/session-store";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import type { DispatchResult } from "../outbound/dispatcher-types.ts";
import { createEmptyResult } from "../outbound/turn-output.ts";
import type { RecordTurn } from "../session/recorder.ts";
import { dispatchToDelivery } from "./dispatch-to-delivery.ts";
import type { BaseTurn, DispatchSkipReason, InboundTurn } from "./inbound-types.ts";
import type { TurnFunctions } from "./reply.ts";

/** The host's defaults for what an assembled or a prepared turn supplies itself. */
interface TurnDefaults {
  channels: ChannelLookup;
  resolveStorePath: Sessions["resolveStorePath"];
  recordTurn: RecordTurn;
  dispatchReply: TurnFunctions["dispatchReplyWithBufferedBlockDispatcher"];
}

/** The one shape of a routed, an assembled and a prepared turn. */
export interface NormalizedTurn {
  /** The fields that all three shapes share. */
  params: BaseTurn;
  routeSessionKey: string;
  recordSession(): Promise<void>;
  /** Settles the ingress claim of a turn that is not dispatched. `reason` is absent if the plugin itself dropped it. */
  skip(reason?: DispatchSkipReason): unknown;
  dispatch(options: { observeOnly: boolean }): Promise<DispatchResult>;
}

export const getRouteSessionKey = (turn: InboundTurn): string =>
  "routeSessionKey" in turn ? turn.routeSessionKey : turn.route.sessionKey;

export function normalizeTurn(turn: InboundTurn, defaults: TurnDefaults): NormalizedTurn {
  const { ctxPayload: ctx } = turn;
  const routeSessionKey = getRouteSessionKey(turn);

  function recordSession(): Promise<void> {
    const sessionKey = turn.record?.sessionKey ?? ctx.SessionKey ?? routeSessionKey;
    const storePath =
      "storePath" in turn ? turn.storePath : defaults.resolveStorePath(turn.cfg.session?.store, turn.route);
    const recorder = "recordInboundSession" in turn ? turn.recordInboundSession : defaults.recordTurn;
    return recorder({ ...turn.record, storePath, sessionKey, ctx });
  }

  if ("runDispatch" in turn) {
    const { runDispatchLifecycle: lifecycle } = turn;
    return {
      params: turn,
      routeSessionKey,
      recordSession,
      skip: (reason) => (reason ? lifecycle?.onDispatchSkipped(reason) : lifecycle?.turnAdoptionLifecycle?.onAdopted()),
      async dispatch({ observeOnly }) {
        if (!observeOnly) return turn.runDispatch();
        // The host cannot suppress the deliveries of `runDispatch`, so it does not call it.
        await lifecycle?.onDispatchSkipped("observeOnly");
        return createEmptyResult();
      },
    };
  }
  return {
    params: turn,
    routeSessionKey,
    recordSession,
    skip: () => turn.replyOptions?.turnAdoptionLifecycle?.onAdopted(),
    dispatch({ observeOnly }) {
      ctx.SessionKey ??= routeSessionKey;
      return dispatchToDelivery(turn, {
        channels: defaults.channels,
        dispatchReply:
          "dispatchReplyWithBufferedBlockDispatcher" in turn
            ? turn.dispatchReplyWithBufferedBlockDispatcher
            : defaults.dispatchReply,
        agentId: "agentId" in turn ? turn.agentId : turn.route.agentId,
        readsVisibility: !("routeSessionKey" in turn),
        observeOnly,
      });
    },
  };
}
