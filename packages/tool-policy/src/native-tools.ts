import { assertResolved, findAgent } from "@oc/config";
import { createToolMatcher } from "./match.ts";
import { NATIVE_TOOLS } from "./names.ts";
import { resolveToolPolicy, type ToolPolicyParams } from "./policy.ts";

function findExecutionSetting({ config, agentId }: ToolPolicyParams): string | undefined {
  const agentTools = findAgent(config, agentId)?.tools;
  for (const tools of [config.tools, agentTools]) assertResolved(tools, "exec.security", "exec.mode", "exec.ask", "fs");
  const { security = "full", mode = "full", ask = "off" } = { ...config.tools?.exec, ...agentTools?.exec };
  if (security !== "full") return "tools.exec.security";
  if (mode !== "full") return "tools.exec.mode";
  if (ask !== "off") return "tools.exec.ask";
  return (agentTools?.fs?.workspaceOnly ?? config.tools?.fs?.workspaceOnly) ? "tools.fs.workspaceOnly" : undefined;
}

/**
 * Returns the first setting that restricts file, shell or web tools for the run, if any. A harness or a CLI backend has
 * its own such tools, which the host cannot filter. The run's `toolsAllow` is not a setting, and is not considered.
 */
export function findNativeToolRestriction(params: ToolPolicyParams): string | undefined {
  const { layers } = resolveToolPolicy({ ...params, toolsAllow: undefined });
  const restrictingLayer = layers.find(({ allow, deny }) => {
    const isAllowed = createToolMatcher(allow.length > 0 ? allow : ["*"]);
    const isDenied = createToolMatcher(deny);
    return NATIVE_TOOLS.some((name) => isDenied({ name }) || !isAllowed({ name }));
  });
  return restrictingLayer?.source ?? findExecutionSetting(params);
}
