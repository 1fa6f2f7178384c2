import type { Agent, HostRunParams, RunResult, TurnOptions } from "@oc/agent";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { applyDirectives } from "../outbound/directives.ts";
import type { PendingReply } from "./pending-reply.ts";
import { STATUS_REPLIES } from "./turn-failures.ts";

interface AgentReply {
  /** The reply with its directives applied, or the status reply for a timeout. */
  payloads: ReplyPayload[];
  /** Whether the run was aborted for a reason other than its timeout. */
  isCancelled: boolean;
  agentMeta: RunResult["meta"]["agentMeta"];
}

/** Runs or resumes the agent turn that `reply` describes. Both a new message and recovery call it. */
export async function runAgent(
  agent: Pick<Agent, "run">,
  { target, idempotencyKey, runParams, messageId }: PendingReply,
  params: HostRunParams,
  options: TurnOptions,
): Promise<AgentReply> {
  const { channel, to, accountId, threadId } = target;
  const { payloads, meta } = await agent.run(
    { ...runParams, chatType: target.chatType, ...params },
    { ...options, idempotencyKey, deliveryContext: { channel, to, accountId, threadId } },
  );
  if (meta.stopReason === "timeout")
    return { payloads: [STATUS_REPLIES.timedOut], isCancelled: false, agentMeta: meta.agentMeta };
  return {
    payloads: payloads.map((payload) => applyDirectives(payload, messageId)),
    isCancelled: Boolean(meta.aborted),
    agentMeta: meta.agentMeta,
  };
}
