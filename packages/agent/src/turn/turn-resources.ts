import { findAgent } from "@oc/config";
import { type Env, type Logger, lazy, raceWithSignal } from "@oc/core";
import type { ModelCandidate } from "@oc/llm-host";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { MemoryRegistry } from "../memory/registry.ts";
import { warnOnChange } from "../settings/warn-on-change.ts";
import { createReadTool } from "../skills/read-tool.ts";
import type { SkillCatalog } from "../skills/skill-catalog.ts";
import { buildSkillsPrompt } from "../skills/skills-prompt.ts";
import type { ResolveTools, RunTools } from "../tools/resolve-tools.ts";
import type { Tool } from "../tools/types.ts";
import { buildPrompt, type Prompt } from "./build-prompt.ts";
import type { TurnContext } from "./turn-context.ts";

interface TurnResourcesDeps {
  resolveTools: ResolveTools;
  skills: Pick<SkillCatalog, "list">;
  memory: Pick<MemoryRegistry, "isEmpty" | "prepareSection">;
  hooks: Pick<HookBus, "run">;
  env: Env;
  logger: Logger;
}

/** The tools and the prompt of a turn. Each is computed at most once, however many models are attempted. */
export interface TurnResources {
  tools: RunTools;
  /** Call it before each attempt. It loads the remote tools if the backend `usesTools`, and the memory section. */
  prepare(candidate: ModelCandidate, usesTools: boolean): Promise<void>;
  getPrompt(): Promise<Prompt>;
}

function resolveTurnTools(
  resolveTools: ResolveTools,
  { params, options, session, entry, origin }: TurnContext,
  coreTools: readonly Tool[],
): RunTools {
  const { config, agentId, sessionKey, sessionId, workspaceDir, agentDir } = session;
  const { disableTools, sandboxSessionKey, toolsAllow } = params;
  return resolveTools(
    {
      config,
      agentId,
      sessionKey,
      sessionId,
      workspaceDir,
      agentDir,
      messageChannel: params.messageChannel ?? params.messageProvider,
      agentAccountId: params.agentAccountId,
      requesterSenderId: params.senderId,
      senderIsOwner: params.senderIsOwner,
      hasSender: Boolean(origin.sender) || origin.conversations.length > 0 || entry.delivery?.kind === "external",
      jobId: params.jobId,
      deliveryContext: options.deliveryContext,
    },
    {
      disableTools,
      sandboxSessionKey,
      toolsAllow,
      toolsAlsoAllow: options.toolsAlsoAllow,
      origin,
      isSubagent: options.isSubagent,
      spawnDepth: Number(entry.spawnDepth) || 0,
    },
    coreTools,
  );
}

/** Selects the skills of `turn`, and returns its resources. */
export async function loadTurnResources(deps: TurnResourcesDeps, turn: TurnContext): Promise<TurnResources> {
  const { memory, env, logger } = deps;
  const { params, session, signal } = turn;
  const { config, agentId, sessionKey, workspaceDir } = session;
  const { skillFilter, invokedSkill, disableTools } = params;
  const skills = disableTools ? [] : await deps.skills.list({ config, agentId, workspaceDir, skillFilter });
  const limits = { ...config.skills?.limits, ...findAgent(config, agentId)?.skillsLimits };
  const {
    text: skillsSection,
    listed,
    warning,
  } = buildSkillsPrompt(skills, { maxCount: limits.maxSkillsInPrompt, maxChars: limits.maxSkillsPromptChars });
  if (warning) warnOnChange(logger, `skills:${agentId}`, warning);
  const readable = [...listed, ...skills.filter(({ name }) => name === invokedSkill)];
  const coreTools = readable.length > 0 ? [createReadTool(readable, workspaceDir, env)] : [];
  const tools = resolveTurnTools(deps.resolveTools, turn, coreTools);
  let memorySection: Promise<string | undefined> | undefined;

  return {
    tools,
    async prepare(candidate, usesTools) {
      const loading = usesTools && tools.loadRemoteTools(candidate);
      if (loading) await raceWithSignal(loading, signal);
      if (memory.isEmpty) return;
      memorySection ??= memory.prepareSection({
        availableTools: new Set(tools.list(candidate).map(({ name }) => name)),
        citationsMode: config.memory?.citations,
        agentId,
        agentSessionKey: sessionKey,
        sandboxed: tools.isSandboxed(),
      });
      await raceWithSignal(memorySection, signal);
    },
    getPrompt: lazy(async () => buildPrompt(deps, turn, [skillsSection, await memorySection])),
  };
}
