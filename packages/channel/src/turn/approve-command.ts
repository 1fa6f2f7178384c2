import type { Approval, ApprovalDecision, Approvals } from "@oc/agent";
import { errorCode, getErrorMessage, getOwnProperty, type Logger } from "@oc/core";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import type { AdapterSender } from "../outbound/adapter-sender.ts";
import type { TurnContext } from "./turn-context.ts";

const ALL_DECISIONS = ["allow-once", "allow-always", "deny"];

const DECISIONS_BY_WORD: Record<string, ApprovalDecision> = {
  "allow-once": "allow-once",
  allow: "allow-once",
  once: "allow-once",
  "allow-always": "allow-always",
  always: "allow-always",
  deny: "deny",
  reject: "deny",
  block: "deny",
};

/** Returns the message that asks a chat for a decision. */
export function createApprovalPrompt({ id, request, createdAtMs, expiresAtMs }: Approval): ReplyPayload {
  const { title, description, toolName, allowedDecisions = ALL_DECISIONS } = request;
  const lines = [
    `Approval required: ${title.replace(/\s+/g, " ")}`,
    // Quoted, so that a line of the model's arguments is not taken for a `MEDIA:` directive or for the command below.
    description.replace(/^(?=.)/gm, "> "),
    `The tool ${toolName} waits for ${Math.ceil((expiresAtMs - createdAtMs) / 1000)} s. Reply with:`,
    `/approve ${id} ${allowedDecisions.join("|")}`,
  ];
  return { text: lines.filter(Boolean).join("\n") };
}

/**
 * Sends the prompt to the chat of `turn`, and resolves to whether it was delivered. It prefers the `outbound` adapter,
 * because a channel's `deliver` may buffer every payload until the turn ends.
 */
export async function sendApprovalPrompt(
  { sender, logger }: { sender: Pick<AdapterSender, "canSend" | "send">; logger: Logger },
  { message: { config, target }, output }: TurnContext,
  approval: Approval,
): Promise<boolean> {
  if (output.isMuted) return false;
  const prompt = createApprovalPrompt(approval);
  const { counts } = await output.flush();
  if (sender.canSend(target)) {
    try {
      let hasSent = false;
      await sender.send(config, target, [prompt], (request) => {
        hasSent = true;
        return request();
      });
      return hasSent;
    } catch (error) {
      logger.warn(`Cannot send an approval prompt through the outbound adapter: ${getErrorMessage(error)}`);
    }
  }
  output.send("tool", prompt);
  return (await output.flush()).counts.tool > counts.tool;
}

export const NOT_AN_APPROVER_REPLY: ReplyPayload = {
  text: "You are not an approver on this channel. Its execApprovals.approvers or allowFrom setting lists them.",
  isError: true,
};

/** Whether the `approvalCapability` of the message's channel, if it has one, authorizes the sender. */
export function isApprover(channels: ChannelLookup, { config, target, sender }: InboundMessage): boolean {
  const capability = channels.find(target.channel)?.approvalCapability;
  if (!capability?.authorizeActorAction) return true;
  const actor = { cfg: config, accountId: target.accountId, senderId: sender.id };
  return capability.authorizeActorAction({ ...actor, action: "approve", approvalKind: "plugin" }).authorized === true;
}

/** Applies `/approve <id> <decision>`, in either order, and returns the reply. Only a storage failure rejects. */
export async function runApproveCommand(
  approvals: Pick<Approvals, "resolve">,
  args: string,
  resolvedBy: string,
): Promise<ReplyPayload> {
  const words = args.toLowerCase().split(/\s+/);
  const id = words.find((word) => !getOwnProperty(DECISIONS_BY_WORD, word));
  const decision = words.map((word) => getOwnProperty(DECISIONS_BY_WORD, word)).find(Boolean);
  if (!id || !decision || words.length !== 2) return { text: `Usage: /approve <id> ${ALL_DECISIONS.join("|")}` };
  try {
    await approvals.resolve(id.startsWith("plugin:") ? id : `plugin:${id}`, decision, resolvedBy);
    return { text: decision === "deny" ? "Denied." : `Approved (${decision}).` };
  } catch (error) {
    if (!errorCode(error)?.startsWith("APPROVAL_")) throw error;
    return { text: `${getErrorMessage(error)}.`, isError: true };
  }
}
