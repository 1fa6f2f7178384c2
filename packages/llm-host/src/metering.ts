import type { AssistantMessage, Observer, Usage } from "@oc/core";
import type { ModelCandidate } from "./candidates.ts";
import { computeCostUsd } from "./model-metadata.ts";

/** What one completed model call has used. */
export interface UsageRecord {
  provider: string;
  model: string;
  agentId: string;
  /** The plugin that made the call, or started its run. */
  pluginId?: string;
  usage: Usage;
  /** Absent for a model without prices. */
  costUsd?: number;
}

/** Runs `sendRequest`, which calls the model once, and reports its duration and usage. */
export type MeterCall = (
  candidate: ModelCandidate,
  call: { baseUrl: string; pluginId?: string },
  sendRequest: () => Promise<AssistantMessage>,
) => Promise<AssistantMessage>;

export function createCallMeter(observer: Observer, onUsage?: (record: UsageRecord) => void): MeterCall {
  return async (candidate, { baseUrl, pluginId }, sendRequest) => {
    const { provider, model, agentId } = candidate;
    const describeReply = ({ usage, stopReason }: AssistantMessage) => ({
      usage,
      stopReason,
      costUsd: computeCostUsd(candidate, usage),
    });
    const reply = await observer.observe(
      "modelCall",
      { provider, model, baseUrl, agentId, pluginId },
      sendRequest,
      describeReply,
    );
    const { usage, costUsd } = describeReply(reply);
    onUsage?.({ provider, model, agentId, pluginId, usage, costUsd });
    return reply;
  };
}
