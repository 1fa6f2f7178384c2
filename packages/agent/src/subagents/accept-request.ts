import type { Config } from "@oc/config";
import { type Clock, trimToUndefined } from "@oc/core";
import type { LlmHost } from "@oc/llm-host";
import type { SessionEntry, Sessions } from "@oc/session-store";
import type { BackendSelector } from "../backends/backend-selector.ts";
import { AgentError, requireNonEmptyString } from "../errors.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import type { ToolRegistry } from "../tools/tool-registry.ts";
import { applyConfiguredModel, selectModel } from "../turn/select-model.ts";
import { resolveSubagentSettings } from "./settings.ts";
import type { SubagentParams, SubagentRun } from "./types.ts";

export interface AcceptRequestDeps {
  tools: Pick<ToolRegistry, "getOwnerPluginId">;
  llm: Pick<LlmHost, "authorizeModel" | "resolveModels">;
  sessions: Pick<Sessions, "assertOwner" | "patchSessionEntry">;
  backends: Pick<BackendSelector, "select">;
  clock: Clock;
}

/** One call of `subagent.run`. */
export interface SubagentRequest {
  pluginId: string;
  config: Config;
  target: SessionTarget;
  params: SubagentParams;
}

async function validateRequest(
  { tools, llm, sessions }: Pick<AcceptRequestDeps, "tools" | "llm" | "sessions">,
  { pluginId, config, target, params }: SubagentRequest,
): Promise<void> {
  const { provider, model } = params;
  requireNonEmptyString("message", params.message);
  for (const name of params.toolsAlsoAllow ?? []) {
    if (!name.includes("*") && tools.getOwnerPluginId(name) === pluginId) continue;
    throw new AgentError(
      "TOOL_NOT_OWNED",
      `toolsAlsoAllow contains "${name}", which is not a tool that plugin "${pluginId}" registered`,
    );
  }
  if (trimToUndefined(provider) ?? trimToUndefined(model))
    await llm.authorizeModel({ pluginId, section: "subagent" }, { config, agentId: target.agentId, provider, model });
  await sessions.assertOwner(pluginId, target);
}

/** Returns the session entry. A missing one is created with the calling plugin as its owner. */
async function ensureEntry(
  { sessions, clock }: Pick<AcceptRequestDeps, "sessions" | "clock">,
  { pluginId, target }: SubagentRequest,
): Promise<SessionEntry> {
  const now = clock.now();
  const timestamps = { updatedAt: now, createdAt: now, sessionStartedAt: now };
  const fallbackEntry = { sessionId: crypto.randomUUID(), ...timestamps, pluginOwnerId: pluginId };
  const entry = await sessions.patchSessionEntry({
    ...target,
    fallbackEntry,
    update: (_, { existingEntry }) => (existingEntry ? null : {}),
  });
  return entry ?? fallbackEntry;
}

async function predictRuntime(
  { llm, backends }: Pick<AcceptRequestDeps, "llm" | "backends">,
  { config, target, params }: SubagentRequest,
  entry: SessionEntry,
): Promise<SubagentRun["runtime"]> {
  const selection = selectModel({ provider: params.provider, model: params.model }, entry);
  const choice = applyConfiguredModel(selection, resolveSubagentSettings(config, target.agentId), entry);
  const [primary] = await llm.resolveModels({ ...choice, config, agentId: target.agentId });
  const { backend, candidate } = backends.select(primary, {}, entry);
  return { harness: backend.id, provider: candidate.provider, model: candidate.model };
}

/** Validates `request` before any write, and then creates its session. Returns the expected backend and model. */
export async function acceptRequest(
  deps: AcceptRequestDeps,
  request: SubagentRequest,
): Promise<SubagentRun["runtime"]> {
  await validateRequest(deps, request);
  const entry = await ensureEntry(deps, request);
  // An error in resolving the model also fails the run, and `waitForRun` reports it.
  return predictRuntime(deps, request, entry).catch(() => undefined);
}
