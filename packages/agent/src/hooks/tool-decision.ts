import { isRecord } from "@oc/core";
import type { ApprovalRequirement } from "../approvals/types.ts";
import type { ToolCallDecision } from "./types.ts";

type ToolArguments = Record<string, unknown>;

/** The combined results of the policies and hooks that have seen a tool call. */
export type MergedToolDecision = Pick<ToolCallDecision, "block" | "blockReason" | "params"> & {
  /** The first request. `params` is a private copy of the arguments that it covers, which no handler can mutate. */
  approval?: { pluginId: string; requirement: ApprovalRequirement; params: ToolArguments };
};

/** Adds the result of a handler of `pluginId`, which received `currentParams`. `next.params` replaces them. */
export function mergeToolDecision(
  previous: MergedToolDecision,
  { block, blockReason, params: nextParams, requireApproval: requirement }: ToolCallDecision,
  pluginId: string,
  currentParams: ToolArguments,
): MergedToolDecision {
  if (block) return { ...previous, block: true, blockReason };
  const { approval } = previous;
  if (approval && (approval.pluginId !== pluginId || !isRecord(nextParams))) return previous;
  const params = isRecord(nextParams) ? nextParams : previous.params;
  const request = approval ?? (requirement && { pluginId, requirement });
  if (!request) return { params };
  try {
    return { params, approval: { ...request, params: structuredClone(params ?? currentParams) } };
  } catch {
    return {
      ...previous,
      block: true,
      blockReason: `The params of plugin "${pluginId}" cannot be copied for approval`,
    };
  }
}
