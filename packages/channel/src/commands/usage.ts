import type { RunResult, SessionModels } from "@oc/agent";
import type { Usage } from "@oc/core";
import type { SessionEntry } from "@oc/session-store";
import { getChannelValue } from "../config/sections.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { createReply, isResetWord } from "./arguments.ts";
import { formatModel } from "./session-settings.ts";
import type { CommandCall, CommandResult } from "./types.ts";

const MAX_SUMMED_MESSAGES = 1000;

type UsageMode = "off" | "tokens" | "full";

const parseUsageMode = (value: unknown): UsageMode | undefined =>
  value === "on" ? "tokens" : value === "off" || value === "tokens" || value === "full" ? value : undefined;

/** Returns the session's mode, else that of `messages.responseUsage`. */
export function resolveUsageMode({ config, target }: InboundMessage, entry?: SessionEntry | null): UsageMode {
  const setting = config.messages?.responseUsage;
  const configured =
    typeof setting === "object" ? (getChannelValue(setting, target.channel) ?? setting.default) : setting;
  return parseUsageMode(entry?.responseUsage) ?? parseUsageMode(configured) ?? "off";
}

export const formatTokens = ({ input, output }: Pick<Usage, "input" | "output">): string =>
  `${input} tokens in, ${output} out`;

const formatCost = (costUsd: number): string => `$${costUsd.toFixed(4)}`;

/** Appends the turn's usage to the last of `payloads`, as the session's usage mode requires. */
export function appendUsageFooter(
  models: Pick<SessionModels, "computeCostUsd">,
  {
    message,
    entry,
    agentMeta,
  }: { message: InboundMessage; entry?: SessionEntry | null; agentMeta: RunResult["meta"]["agentMeta"] },
  payloads: ReplyPayload[],
): ReplyPayload[] {
  const mode = resolveUsageMode(message, entry);
  const { usage, provider = "", model = "" } = agentMeta;
  const last = payloads.at(-1);
  if (mode === "off" || !usage || !last) return payloads;
  const fields = [formatTokens(usage)];
  if (mode === "full") {
    const costUsd = models.computeCostUsd(message.config, { provider, model, usage });
    fields.push(
      `${usage.cacheRead} cached`,
      formatModel(agentMeta),
      ...(costUsd === undefined ? [] : [formatCost(costUsd)]),
    );
  }
  return payloads.with(-1, { ...last, text: [last.text, `Usage: ${fields.join(", ")}`].filter(Boolean).join("\n\n") });
}

async function summarizeCost({ agent, message: { config, target } }: CommandCall): Promise<CommandResult> {
  const { agentId, sessionKey } = target;
  const messages = await agent.readMessages({ agentId, sessionKey, limit: MAX_SUMMED_MESSAGES });
  const replies = messages.filter((message) => message.role === "assistant").filter(({ usage }) => usage);
  const sumTokens = (kind: keyof Usage): number => replies.reduce((sum, { usage }) => sum + (usage[kind] ?? 0), 0);
  const costs = replies.flatMap((reply) => agent.sessionModels.computeCostUsd(config, reply) ?? []);
  const scope = messages.length < MAX_SUMMED_MESSAGES ? "This session" : `The last ${MAX_SUMMED_MESSAGES} messages`;
  return createReply(
    `${scope}: ${formatTokens({ input: sumTokens("input"), output: sumTokens("output") })}, ${sumTokens("cacheRead")} cached.`,
    costs.length > 0 && `Cost: ${formatCost(costs.reduce((sum, cost) => sum + cost))}`,
    costs.length < replies.length && `Model calls without a configured price: ${replies.length - costs.length}`,
  );
}

/** `/usage [off|tokens|full|default|cost]` */
export async function runUsageCommand(call: CommandCall): Promise<CommandResult> {
  const { message, entry, patchEntry } = call;
  const word = call.args.toLowerCase();
  if (word === "cost") return summarizeCost(call);
  const mode = parseUsageMode(word);
  if (!mode && !isResetWord(word))
    return createReply(`Usage footer: ${resolveUsageMode(message, entry)}. Options: off, tokens, full, default, cost.`);
  await patchEntry({ responseUsage: mode });
  return createReply(`Usage footer set to ${mode ?? resolveUsageMode(message)}.`);
}
