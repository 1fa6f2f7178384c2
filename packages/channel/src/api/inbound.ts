import type { Clock, Logger } from "@oc/core";
import { invokeCallback } from "../invoke-callback.ts";
import { buildMessageKey, getReplyRoute } from "../model/reply-route.ts";
import { createEmptyResult } from "../outbound/turn-output.ts";
import type { PluginPairing } from "../pairing/types.ts";
import { createPairLoopGuard, resolvePairLoopGuardSettings } from "../policy/loop-guard.ts";
import type { ExpiringSet } from "../registry/expiring-set.ts";
import { createIngressAccess } from "./access/ingress-access.ts";
import { buildContext } from "./build-context.ts";
import type { BaseTurn, Inbound, InboundResult, InboundTurn } from "./inbound-types.ts";
import type { NormalizedTurn } from "./normalize-turn.ts";
import { isTerminalAdmission, runInboundAdapter } from "./run-inbound-adapter.ts";

const DROP_REASONS = { outboundEcho: "outbound-echo", botLoopProtection: "bot-loop-protection" };

interface InboundDeps {
  pairing: PluginPairing;
  normalizeTurn(turn: InboundTurn): NormalizedTurn;
  /** The messages that this host sent recently. */
  sentKeys: ExpiringSet;
  clock: Clock;
  logger: Logger;
}

/** Creates `channel.inbound`. Its three dispatch methods are one function, which accepts each shape of turn. */
export function createInbound({ pairing, normalizeTurn, sentKeys, clock, logger }: InboundDeps): Inbound {
  const loopGuard = createPairLoopGuard();

  async function dispatchTurn(input: InboundTurn): Promise<InboundResult> {
    const turn = normalizeTurn(input);
    const { ctxPayload, history, admission = { kind: "dispatch" } } = turn.params;
    const result = { admission, ctxPayload, routeSessionKey: turn.routeSessionKey };

    if (isTerminalAdmission(admission)) {
      await turn.skip();
      return { ...result, dispatched: false };
    }
    const dropReason = findDropReason(turn.params);
    if (dropReason) {
      await turn.skip(dropReason);
      return { ...result, admission: { kind: "drop", reason: DROP_REASONS[dropReason] }, dispatched: false };
    }

    try {
      await turn.recordSession();
      await turn.params.afterRecord?.();
    } catch (error) {
      await invokeCallback(logger, () => turn.params.onPreDispatchFailure?.(error));
      throw error;
    }

    const observeOnly = admission.kind === "observeOnly";
    const dispatchResult = await turn.dispatch({ observeOnly });
    if (history?.isGroup && history.limit > 0) history.historyMap.set(history.historyKey, []);
    return { ...result, dispatched: true, dispatchResult: observeOnly ? createEmptyResult() : dispatchResult };
  }

  function findDropReason(turn: BaseTurn): keyof typeof DROP_REASONS | undefined {
    const { channel, accountId, ctxPayload: ctx, botLoopProtection: loop } = turn;
    const route = getReplyRoute(ctx);
    const messageKey = buildMessageKey({ ...route, channel, accountId: route.accountId ?? accountId }, ctx.MessageSid);
    if (sentKeys.has(messageKey)) return "outboundEcho";
    const event = loop && { ...loop, nowMs: loop.nowMs ?? clock.now(), settings: resolvePairLoopGuardSettings(loop) };
    return event && loopGuard.recordAndCheck(event).suppressed ? "botLoopProtection" : undefined;
  }

  return {
    ingress: createIngressAccess(pairing),
    buildContext,
    run: (params) => runInboundAdapter(params, dispatchTurn, logger),
    dispatch: dispatchTurn,
    dispatchReply: dispatchTurn,
    runPreparedReply: dispatchTurn,
  };
}
