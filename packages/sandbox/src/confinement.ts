import { assertResolved, type Config, findAgent } from "@oc/config";
import { trimToUndefined } from "@oc/core";
import { isCoreToolName, normalizeToolName, resolveToolPolicy, type ToolPolicy } from "@oc/tool-policy";
import type { SandboxSession } from "./settings.ts";
import type { AuthorityParams, SessionExecFields } from "./types.ts";

const CONFINED_CORE_TOOLS = [
  ...["read", "write", "edit", "apply_patch", "exec", "process", "image", "web_fetch", "web_search", "update_plan"],
  ...["session_status", "sessions_list", "sessions_history", "sessions_search", "sessions_yield"],
];
const DANGEROUS_FLAGS = [
  "dangerouslyAllowExternalBindSources",
  "dangerouslyAllowReservedContainerTargets",
  "dangerouslyAllowContainerNamespaceJoin",
] as const;

function findSettingsViolation(
  config: Config,
  { agentId, settings }: SandboxSession,
  sessionEntry: SessionExecFields,
): string | undefined {
  const globalTools = config.tools;
  const agentTools = findAgent(config, agentId)?.tools;
  for (const tools of [globalTools, agentTools])
    assertResolved(tools, "elevated.enabled", "exec.host", "sessions.visibility");
  const dangerous = DANGEROUS_FLAGS.find((flag) => settings.docker?.[flag]);
  const execHost =
    trimToUndefined(sessionEntry.execHost) ?? agentTools?.exec?.host ?? globalTools?.exec?.host ?? "auto";
  const canSeeOtherSessions = ["agent", "all"].includes(globalTools?.sessions?.visibility ?? "");

  if ((settings.backend ?? "docker") !== "docker") return "sandbox.backend is not docker";
  if (settings.scope !== "session") return "sandbox.scope is not session, so sessions share a container";
  if (dangerous) return `sandbox.docker.${dangerous} is on`;
  if (globalTools?.elevated?.enabled && agentTools?.elevated?.enabled !== false) return "tools.elevated.enabled is on";
  if (trimToUndefined(sessionEntry.execNode)) return "the session's execNode runs its shell outside the sandbox";
  if (execHost !== "auto" && execHost !== "sandbox") return `the exec host is ${execHost}, not the sandbox`;
  if (settings.browser?.allowHostControl) return "sandbox.browser.allowHostControl is on";
  if (canSeeOtherSessions && config.agents?.defaults?.sandbox?.sessionToolsVisibility === "all")
    return "sandbox.sessionToolsVisibility allows access to other sessions";
  return undefined;
}

function findToolViolation({ layers, allows }: ToolPolicy, params: AuthorityParams): string | undefined {
  const blocked = params.requiredToolNames?.find((name) => !allows({ name }));
  if (blocked !== undefined) return `the tool policy blocks the required tool ${blocked}`;
  const allowlists = layers.filter(({ allow }) => allow.length > 0).sort((a, b) => a.allow.length - b.allow.length);
  const [shortest] = allowlists;
  if (!shortest) return "no allow list restricts its tools";

  const isPattern = (entry: string): boolean => entry.includes("*") || entry.startsWith("group:");
  const confinedNames = new Set([...CONFINED_CORE_TOOLS, ...(params.confinedToolNames ?? []).map(normalizeToolName)]);
  const isUnverified = (entry: string): boolean => isPattern(entry) || !confinedNames.has(entry);
  const isDenied = (entry: string): boolean => layers.some(({ deny }) => deny.includes(entry));
  // An entry may be a plugin id, while another allowlist names that plugin's tools individually.
  const isPossiblePluginEntry = (entry: string): boolean =>
    isUnverified(entry) && !isCoreToolName(entry) && !isDenied(entry);
  const mayPassAsPlugin = allowlists.every(({ allow }) => allow.some(isPossiblePluginEntry));
  const unconfined = shortest.allow
    .filter((entry) => isUnverified(entry) && !isDenied(entry))
    .find((name) => isPattern(name) || allows({ name }) || (mayPassAsPlugin && isPossiblePluginEntry(name)));
  return unconfined === undefined
    ? undefined
    : `${shortest.source} allows ${unconfined}, which is not known to be confined`;
}

/** Returns the first setting or tool through which a sandboxed session can act outside its sandbox, if any. */
export function findConfinementError(
  params: AuthorityParams,
  session: SandboxSession,
  sessionEntry: SessionExecFields,
): string | undefined {
  const { config } = params;
  const spawnDepth = typeof sessionEntry.spawnDepth === "number" ? sessionEntry.spawnDepth : undefined;
  const { modelProvider: provider, modelId = "" } = params;
  const model = provider ? { provider, model: modelId } : undefined;
  const violation =
    findSettingsViolation(config, session, sessionEntry) ??
    findToolViolation(resolveToolPolicy({ ...session, config, spawnDepth, model }), params);
  return violation && `The session is not confined: ${violation}`;
}
