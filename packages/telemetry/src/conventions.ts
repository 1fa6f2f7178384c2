// The names follow OpenTelemetry's semantic conventions 1.41 for generative AI and messaging. The others start with `oc.`.
import { getOwnProperty, type Usage } from "@oc/core";
import type { Attributes } from "@opentelemetry/api";
import type { Operation } from "./operation.ts";

const PROVIDER_NAMES = {
  google: "gcp.gemini",
  "google-vertex": "gcp.vertex_ai",
  "amazon-bedrock": "aws.bedrock",
  mistral: "mistral_ai",
  xai: "x_ai",
};

export interface SpanDescription {
  name: string;
  kind?: "CLIENT" | "PRODUCER" | "CONSUMER";
  /** Their values have a low cardinality, so metrics have them too. */
  dimensions: Attributes;
  /** For the span only. */
  details?: Attributes;
  /** Whether the operation ignores its async context, which is that of whatever started a timer or a loop. */
  isDetached?: boolean;
  traceParent?: string;
}

const toProviderName = (provider: string | undefined): string | undefined =>
  provider && (getOwnProperty(PROVIDER_NAMES, provider) ?? provider);

/** The conventions count cached tokens as input. */
export const countInputTokens = ({ input, cacheRead, cacheWrite }: Usage): number => input + cacheRead + cacheWrite;

function describeIngress(
  type: "send" | "process",
  { channelId, accountId, eventId }: Extract<Operation, { kind: "enqueue" }>["input"],
): SpanDescription {
  return {
    name: `${type} ${channelId}`,
    kind: type === "send" ? "PRODUCER" : "CONSUMER",
    dimensions: { "messaging.destination.name": channelId, "oc.account.id": accountId },
    details: {
      "messaging.system": "oc",
      "messaging.operation.name": type,
      "messaging.operation.type": type,
      "messaging.message.id": eventId,
    },
  };
}

export function describeStart({ kind, input }: Operation): SpanDescription {
  switch (kind) {
    case "enqueue":
      return describeIngress("send", input);
    case "dispatch":
      return { ...describeIngress("process", input), isDetached: true, traceParent: input.traceParent };
    case "message":
      return {
        name: input.isRecovery ? "recover_message" : "handle_message",
        dimensions: { "oc.channel.id": input.channelId },
        isDetached: input.isRecovery,
        traceParent: input.traceParent,
      };
    case "turn":
      return {
        name: `invoke_agent ${input.agentId}`,
        dimensions: {
          "gen_ai.operation.name": "invoke_agent",
          "gen_ai.agent.name": input.agentId,
          "oc.plugin.id": input.pluginId,
        },
        details: { "gen_ai.conversation.id": input.sessionId, "oc.run.id": input.runId, "oc.trigger": input.trigger },
        isDetached: input.trigger === "heartbeat" && !input.jobId,
      };
    case "modelCall":
      return {
        name: `chat ${input.model}`,
        kind: "CLIENT",
        dimensions: {
          "gen_ai.operation.name": "chat",
          "gen_ai.provider.name": toProviderName(input.provider),
          "gen_ai.request.model": input.model,
          "gen_ai.agent.name": input.agentId,
          "oc.plugin.id": input.pluginId,
        },
        details: { "server.address": URL.parse(input.baseUrl)?.hostname },
      };
    case "toolCall":
      return {
        name: input.name ? `execute_tool ${input.name}` : "execute_tool",
        dimensions: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": input.name },
        details: { "gen_ai.tool.call.id": input.toolCallId, "gen_ai.tool.type": "function" },
      };
    case "delivery":
      return { name: "deliver_reply", kind: "CLIENT", dimensions: {} };
    case "job":
      return {
        name: "run_job",
        dimensions: {},
        details: { "oc.job.id": input.jobId, "oc.run.id": input.runId },
        isDetached: true,
      };
  }
}

/** Returns the span attributes that are known when `operation` has succeeded. */
export function describeOutput({ kind, output }: Operation): Attributes {
  if (kind === "turn" && output)
    return {
      "gen_ai.provider.name": toProviderName(output.provider),
      "gen_ai.request.model": output.model,
      "gen_ai.response.finish_reasons": [output.stopReason],
    };
  if (kind !== "modelCall" || !output) return {};
  return {
    "gen_ai.response.finish_reasons": [output.stopReason],
    "gen_ai.usage.input_tokens": countInputTokens(output.usage),
    "gen_ai.usage.output_tokens": output.usage.output,
    "gen_ai.usage.cache_read.input_tokens": output.usage.cacheRead,
    "gen_ai.usage.cache_creation.input_tokens": output.usage.cacheWrite,
    "oc.usage.cost_usd": output.costUsd,
  };
}
