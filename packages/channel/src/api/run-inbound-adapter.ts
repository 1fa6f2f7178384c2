import type { Logger } from "@oc/core";
import { ChannelError } from "../errors.ts";
import { invokeCallback } from "../invoke-callback.ts";
import type { TurnLifecycle } from "../model/reply-options.ts";
import type { Admission, InboundResult, InboundTurn, RunParams, TurnInput } from "./inbound-types.ts";
import { getRouteSessionKey } from "./normalize-turn.ts";

/** Whether `admission` ends the message's processing without a turn. */
export const isTerminalAdmission = ({ kind }: Admission): boolean => kind === "drop" || kind === "handled";

function attachLifecycle(turn: InboundTurn, turnAdoptionLifecycle: TurnLifecycle | undefined): InboundTurn {
  if (!turnAdoptionLifecycle) return turn;
  if (!("runDispatch" in turn)) return { ...turn, replyOptions: { ...turn.replyOptions, turnAdoptionLifecycle } };
  if (turn.runDispatchLifecycle?.turnAdoptionLifecycle === turnAdoptionLifecycle) return turn;
  const message = "runDispatchLifecycle.turnAdoptionLifecycle must be the turnAdoptionLifecycle passed to inbound.run";
  throw new ChannelError("CHANNEL_INVALID_INPUT", message);
}

/** Implements `inbound.run`: calls the steps of `params.adapter` in order, and passes their turn to `dispatchTurn`. */
export async function runInboundAdapter<Raw, Input extends TurnInput>(
  params: RunParams<Raw, Input>,
  dispatchTurn: (turn: InboundTurn) => Promise<InboundResult>,
  logger: Logger,
): Promise<InboundResult> {
  const { channel, adapter, turnAdoptionLifecycle } = params;
  const logOutcome = (event: "done" | "drop" | "error", { reason }: Admission) =>
    params.log?.({ stage: "finalize", event, channel, reason });
  async function endWithoutTurn(admission: Admission): Promise<InboundResult> {
    logOutcome("drop", admission);
    await turnAdoptionLifecycle?.onAdopted();
    return { admission, dispatched: false };
  }

  const input = await adapter.ingest(params.raw);
  if (!input) return endWithoutTurn({ kind: "drop", reason: "ingest-null" });
  const event = (await adapter.classify?.(input)) ?? { kind: "message", canStartAgentTurn: true };
  if (!event.canStartAgentTurn) return endWithoutTurn({ kind: "handled", reason: `event:${event.kind}` });
  const preflightResult = (await adapter.preflight?.(input, event)) ?? {};
  const preflight = "kind" in preflightResult ? { admission: preflightResult } : preflightResult;
  if (preflight.admission && isTerminalAdmission(preflight.admission)) return endWithoutTurn(preflight.admission);

  const turn = await adapter.resolveTurn(input, event, preflight);
  const admission = turn.admission ?? preflight.admission ?? { kind: "dispatch" };
  let result: InboundResult;
  try {
    result = await dispatchTurn(attachLifecycle({ ...turn, admission }, turnAdoptionLifecycle));
  } catch (error) {
    logOutcome("error", admission);
    const failure = {
      admission,
      dispatched: false,
      ctxPayload: turn.ctxPayload,
      routeSessionKey: getRouteSessionKey(turn),
    };
    await invokeCallback(logger, () => adapter.onFinalize?.(failure));
    throw error;
  }
  logOutcome(result.dispatched ? "done" : "drop", result.admission);
  await adapter.onFinalize?.(result);
  return result;
}
