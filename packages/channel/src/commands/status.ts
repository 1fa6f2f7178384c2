import { findAgent } from "@oc/config";
import { resolveQueueSettings } from "../config/queue.ts";
import { createReply } from "./arguments.ts";
import { formatModel, resolveSessionModel, resolveVerboseLevel } from "./session-settings.ts";
import type { CommandCall } from "./types.ts";
import { formatTokens, resolveUsageMode } from "./usage.ts";

type Reply = ReturnType<typeof createReply>;

/** `/status` */
export async function runStatusCommand(call: Omit<CommandCall, "args" | "patchEntry">): Promise<Reply> {
  const { agent, message, entry } = call;
  const { config, target } = message;
  const { agentId, sessionKey } = target;
  const model = await resolveSessionModel(call);
  const { inputTokens: input, outputTokens: output = 0, totalTokens = 0 } = entry ?? {};
  return createReply(
    `Agent: ${findAgent(config, agentId)?.name ?? agentId}`,
    `Session: ${sessionKey} (${agent.listActiveRuns({ agentId, sessionKey }).length > 0 ? "running" : "idle"})`,
    `Model: ${formatModel(model)}`,
    `Context: ${totalTokens} of ${model.contextTokens} tokens (${Math.round((100 * totalTokens) / model.contextTokens)}%)`,
    input !== undefined && `Last turn: ${formatTokens({ input, output })}`,
    `Thinking: ${model.thinkingLevel}`,
    `Verbose: ${resolveVerboseLevel(message, entry)}`,
    `Usage footer: ${resolveUsageMode(message, entry)}`,
    `Queue: ${resolveQueueSettings(config, target.channel)?.mode ?? "followup"}`,
  );
}

/** `/whoami`: the ids that allowlists and bindings match. */
export function runWhoamiCommand({ message: { target, sender, group } }: CommandCall): Reply {
  return createReply(
    `Channel: ${target.channel ?? "unknown"}`,
    target.accountId && `Account: ${target.accountId}`,
    `Sender id: ${sender.id ?? (group ? undefined : sender.address) ?? "unknown"}`,
    sender.username && `Username: ${sender.username}`,
    group && `Chat: ${group.id}`,
    target.threadId !== undefined && `Thread: ${target.threadId}`,
    sender.isOwner && "You are an owner.",
  );
}
