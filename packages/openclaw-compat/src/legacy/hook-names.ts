import { getOwnProperty } from "@oc/core";
import type { HookName } from "@oc/plugin-sdk";

const RENAMED_HOOKS: Record<string, HookName> = {
  before_agent_start: "before_prompt_build",
  deactivate: "gateway_stop",
};

/** Returns the current name of a hook that OpenClaw has renamed, and any other `name` unchanged. */
export function resolveHookName(name: string): HookName {
  return getOwnProperty(RENAMED_HOOKS, name) ?? (name as HookName);
}
