import { assertResolved, type Config, findAgent } from "@oc/config";
import { getOwnProperty, normalizeId } from "@oc/core";
import { selectConversationRules } from "./conversation-rules.ts";
import { createLayer, type PolicyLayer, type ToolLists, type ToolRule } from "./layer.ts";
import { createToolMatcher, expandToolList, type ToolIdentity } from "./match.ts";
import { DEEPEST_SUBAGENT_DENY, PROFILES, SANDBOX_DEFAULT_ALLOW, SUBAGENT_DENY } from "./names.ts";
import type { RunOrigin } from "./origin.ts";
import { selectSenderRules } from "./sender-rules.ts";

export interface ToolPolicyParams {
  config: Config;
  agentId: string;
  /** A key that contains `:subagent:` adds the subagent layer. */
  sessionKey?: string;
  /** The session's subagent depth. The number of `:subagent:` segments in `sessionKey` is used if it is greater. */
  spawnDepth?: number;
  /** Adds the layer of `tools.subagents.tools`, whatever the session's key and depth. */
  isSubagent?: boolean;
  /** Adds the layers of `tools.byProvider`. */
  model?: { provider: string; model: string };
  /** Adds the layers of `toolsBySender` and of the channels' groups and direct chats. */
  origin?: RunOrigin;
  /** Adds the sandbox's layer. */
  sandboxed?: boolean;
  /** Restricts the run to these tools, which may be optional ones. An empty list allows none. */
  toolsAllow?: readonly string[];
  /** Enables these optional tools for the run. They must still pass every layer. */
  toolsAlsoAllow?: readonly string[];
}

export interface ToolPolicy {
  layers: PolicyLayer[];
  /** Whether `tool` passes every layer and, if it is optional, is named by an allowlist. */
  allows(tool: ToolIdentity): boolean;
}

function getSubagentDepth({ sessionKey = "", spawnDepth = 0 }: ToolPolicyParams): number {
  return Math.max(spawnDepth, sessionKey.match(/(?:^|:)subagent(?=:)/gi)?.length ?? 0);
}

function getSubagentLayers(config: Config, depth: number): PolicyLayer[] {
  const isAtMaxDepth = depth >= (config.agents?.defaults?.subagents?.maxSpawnDepth ?? 1);
  const deny = isAtMaxDepth ? [...SUBAGENT_DENY, ...DEEPEST_SUBAGENT_DENY] : SUBAGENT_DENY;
  return depth > 0 ? [createLayer("the rules for subagents", { deny })] : [];
}

function selectSubagentRules(config: Config): ToolRule[] {
  assertResolved(config, "tools.subagents");
  const lists = config.tools?.subagents?.tools;
  return lists ? [{ source: "tools.subagents.tools", lists }] : [];
}

/** Returns the `byProvider` entries for the model and for its provider. Both apply. */
function selectProviderRules({
  config,
  agentId,
  model,
}: ToolPolicyParams): (ToolRule & { lists: { profile?: string } })[] {
  if (!model) return [];
  const keys = [model.provider, `${model.provider}/${model.model}`].map(normalizeId);
  const sections = { tools: config.tools, [`agents.entries.${agentId}.tools`]: findAgent(config, agentId)?.tools };
  return Object.entries(sections).flatMap(([path, tools]) => {
    assertResolved(tools, "byProvider");
    return Object.entries(tools?.byProvider ?? {})
      .filter(([key]) => keys.includes(normalizeId(key)))
      .map(([key, lists]) => ({ source: `${path}.byProvider.${key}`, lists }));
  });
}

function selectOriginRules({ config, agentId, origin }: ToolPolicyParams): ToolRule[] {
  if (!origin) return [];
  const agentTools = findAgent(config, agentId)?.tools;
  for (const tools of [config.tools, agentTools]) assertResolved(tools, "toolsBySender");
  const senderMaps = [
    { source: `agents.entries.${agentId}.tools.toolsBySender`, entries: agentTools?.toolsBySender },
    { source: "tools.toolsBySender", entries: config.tools?.toolsBySender },
  ];
  return [
    ...selectSenderRules(senderMaps, origin.sender),
    ...origin.conversations.flatMap((conversation) => {
      const rules = selectConversationRules(config, conversation, origin.sender);
      const { required, fallback } = conversation.tools ?? {};
      const supplied = [required ?? [], (rules.length === 0 && fallback) || []].flat();
      return [...rules, ...supplied.map((lists) => ({ source: `the channel ${conversation.channel}`, lists }))];
    }),
  ];
}

function createProfileLayer(source: string, profile = "full", alsoAllow?: readonly string[]): PolicyLayer {
  return createLayer(source, { allow: getOwnProperty(PROFILES, profile), alsoAllow });
}

/** Returns the policy layers of a run. Throws `CONFIG_UNRESOLVED` if a tool list has an unresolved variable. */
export function resolveToolPolicy(params: ToolPolicyParams): ToolPolicy {
  const { config, agentId, sandboxed, toolsAllow, toolsAlsoAllow } = params;
  const globalTools = config.tools ?? {};
  const agentTools = findAgent(config, agentId)?.tools ?? {};
  const keys = ["profile", "allow", "deny", ...(sandboxed ? ["sandbox"] : [])];
  for (const parent of [config, findAgent(config, agentId)])
    assertResolved(parent, ...keys.map((key) => ["tools", key]));
  const sandbox: ToolLists = sandboxed ? { ...globalTools.sandbox?.tools, ...agentTools.sandbox?.tools } : {};
  const alsoAllow = [...(globalTools.alsoAllow ?? []), ...(agentTools.alsoAllow ?? [])];
  const depth = getSubagentDepth(params);
  const providerRules = selectProviderRules(params);
  const rules = [
    ...providerRules,
    ...selectOriginRules(params),
    ...(depth > 0 || params.isSubagent ? selectSubagentRules(config) : []),
  ];

  const layers = [
    createProfileLayer("tools.profile", agentTools.profile ?? globalTools.profile, alsoAllow),
    ...providerRules.map(({ source, lists }) =>
      createProfileLayer(`${source}.profile`, lists.profile, lists.alsoAllow),
    ),
    ...rules.map(({ source, lists }) => createLayer(source, lists)),
    createLayer("tools", { allow: globalTools.allow, deny: globalTools.deny }),
    createLayer("the agent's tools", { allow: agentTools.allow, deny: agentTools.deny }),
    ...(sandboxed
      ? [createLayer("tools.sandbox.tools", { ...sandbox, allow: sandbox.allow ?? SANDBOX_DEFAULT_ALLOW })]
      : []),
    ...getSubagentLayers(config, depth),
    ...(toolsAllow ? [createLayer("toolsAllow", toolsAllow.length ? { allow: toolsAllow } : { deny: ["*"] })] : []),
  ];
  const enablingLists = [
    globalTools.allow,
    agentTools.allow,
    alsoAllow,
    sandbox.allow,
    sandbox.alsoAllow,
    toolsAllow,
    toolsAlsoAllow,
    ...rules.flatMap(({ lists }) => [lists.allow, lists.alsoAllow]),
  ];
  const isNamed = createToolMatcher(
    enablingLists.flatMap((list) => expandToolList(list)).filter((entry) => entry !== "*"),
  );
  const isDenied = createToolMatcher(layers.flatMap(({ deny }) => deny));
  const allowMatchers = layers.filter(({ allow }) => allow.length > 0).map(({ allow }) => createToolMatcher(allow));

  return {
    layers,
    allows: (tool) =>
      (!tool.optional || isNamed(tool)) && !isDenied(tool) && allowMatchers.every((matches) => matches(tool)),
  };
}
