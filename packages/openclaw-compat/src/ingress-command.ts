import { qualifySession } from "@oc/config";
import { normalizeAccountId, normalizeId, OcError, omitUndefined, type PluginScope, trimToUndefined } from "@oc/core";
import type { PluginRuntime, Runtime } from "@oc/runtime";

type RunEmbeddedAgent = PluginRuntime["agent"]["runEmbeddedAgent"];
type RunParams = Parameters<RunEmbeddedAgent>[0];
type Route = NonNullable<Parameters<Runtime["channels"]["deliver"]>[0]["route"]>;

/** The options that have the same name and meaning in `runEmbeddedAgent`. */
const RUN_OPTIONS = [
  ...(["agentId", "sessionId", "sessionKey", "runId", "lane", "abortSignal", "workspaceDir", "images"] as const),
  ...(["provider", "model", "modelFallbacksOverride", "streamParams", "extraSystemPrompt"] as const),
  ...(["bootstrapContextMode", "toolsAllow", "messageChannel", "messageProvider"] as const),
  ...(["groupId", "groupChannel", "groupSpace"] as const),
];
const TEXT_OPTIONS = [
  ...(["message", "thinking", "thinkingOnce", "accountId"] as const),
  ...(["channel", "to", "replyChannel", "replyTo", "replyAccountId"] as const),
];
const SUPPORTED_OPTIONS = new Set<string>([
  ...RUN_OPTIONS,
  ...TEXT_OPTIONS,
  ...["timeout", "threadId", "deliver", "senderIsOwner", "allowModelOverride"],
]);

/** The unsupported options that limit a turn's authority, tools, storage or delivery. */
const RESTRICTING_OPTIONS = new Set([
  ...["assertSourceCurrent", "operatorAuthority", "approvalReviewerDeviceId", "runContext", "spawnedBy", "cwd"],
  ...["scheduledToolPolicy", "forceRestartSafeTools", "disableMessageTool", "requireExplicitMessageTarget"],
  ...["swarmCollector", "modelRun", "promptMode", "inputProvenance"],
  ...["transcriptMessage", "suppressPromptPersistence", "sessionEffects", "preserveUserFacingSessionModelState"],
  ...["sourceReplyDeliveryMode", "internalDeliveryMediaUrls", "internalDeliverySuppressText"],
]);
/** The value with which such an option restricts nothing, if it is not `false`. */
const UNRESTRICTED_VALUES: Record<string, string> = {
  promptMode: "full",
  sessionEffects: "visible",
  sourceReplyDeliveryMode: "automatic",
};

interface IngressCommandOptions
  extends Partial<Pick<RunParams, (typeof RUN_OPTIONS)[number]>>,
    Partial<Record<(typeof TEXT_OPTIONS)[number], string>> {
  /** In seconds. */
  timeout?: string | number;
  threadId?: string | number;
  deliver?: boolean;
  senderIsOwner?: boolean;
  /** Must be `true` to select a model. */
  allowModelOverride?: boolean;
}

/** `runtimeEnv` is OpenClaw's console, to which nothing is written. */
export type IngressCommandRunner = (
  options: IngressCommandOptions,
  runtimeEnv?: unknown,
) => ReturnType<RunEmbeddedAgent>;

interface IngressCommandDeps {
  runtime: Pick<Runtime, "agent" | "channels" | "config" | "llm" | "sessions">;
  scope: PluginScope;
  /** Returns the ids of the plugin's channels, or none once it is unloaded. */
  listChannels(): readonly string[];
  warn(message: string): void;
}

const createInvalidInputError = (message: string): Error => new OcError("AGENT_INVALID_INPUT", message);

function reportUnsupportedOptions(options: IngressCommandOptions, warn: IngressCommandDeps["warn"]): void {
  for (const [name, value] of Object.entries(options)) {
    if (SUPPORTED_OPTIONS.has(name) || value === undefined || value === null) continue;
    const message = `This host does not support the option ${name} of runCommandFromIngress`;
    if (RESTRICTING_OPTIONS.has(name) && value !== (UNRESTRICTED_VALUES[name] ?? false))
      throw new OcError("PLUGIN_SDK_UNSUPPORTED", `${message}, which restricts the turn`);
    warn(`${message}, and ignores it`);
  }
}

function parseTimeoutMs(timeout: IngressCommandOptions["timeout"]): number | undefined {
  if (timeout === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(String(timeout))) return Number(timeout) * 1000;
  throw createInvalidInputError(`timeout must be a number of seconds, but is "${timeout}"`);
}

function isOwnerTurn({ scope, listChannels, warn }: IngressCommandDeps, options: IngressCommandOptions): boolean {
  if (options.senderIsOwner !== true) return false;
  if (scope.trusted && listChannels().map(normalizeId).includes(normalizeId(options.messageChannel))) return true;
  warn(
    `runCommandFromIngress ignores senderIsOwner, unless plugins.entries.${scope.id}.trusted is true and the plugin registered messageChannel`,
  );
  return false;
}

/** Applies the rule of `subagent.run` to each model that `options` selects. */
async function authorizeModels({ runtime, scope }: IngressCommandDeps, options: IngressCommandOptions): Promise<void> {
  const { provider, model, modelFallbacksOverride = [] } = options;
  const config = runtime.config.current();
  const { agentId } = qualifySession(config, options);
  const choices = [{ provider, model }, ...modelFallbacksOverride.map((model) => ({ provider: undefined, model }))];
  for (const choice of choices) {
    if (!trimToUndefined(choice.provider) && !trimToUndefined(choice.model)) continue;
    if (options.allowModelOverride !== true)
      throw new OcError("LLM_MODEL_OVERRIDE_DENIED", "Selecting a model requires the option allowModelOverride: true");
    await runtime.llm.authorizeModel({ pluginId: scope.id, section: "subagent" }, { config, agentId, ...choice });
  }
}

/** Returns the recipient that `options` names, else `lastRoute` unless it has another channel or account. */
function resolveRoute(options: IngressCommandOptions, lastRoute: Partial<Route> = {}): Route {
  const channel = normalizeId(options.replyChannel ?? options.channel ?? options.messageChannel ?? lastRoute.channel);
  const to = options.replyTo ?? options.to;
  const accountId = options.replyAccountId ?? options.accountId;
  const { threadId } = options;
  if (channel && to) return { channel, to, accountId, threadId };
  const isSameAccount = !accountId || normalizeAccountId(accountId) === normalizeAccountId(lastRoute.accountId);
  if (lastRoute.to && lastRoute.channel === channel && isSameAccount)
    return { ...lastRoute, ...omitUndefined({ threadId }), channel, to: lastRoute.to };
  throw createInvalidInputError("deliver requires a channel and replyTo, or a last route on that channel and account");
}

/** Creates OpenClaw's `api.runtime.agent.runCommandFromIngress` for one load of a plugin, on its `runEmbeddedAgent`. */
export function createIngressCommandRunner(deps: IngressCommandDeps): IngressCommandRunner {
  const { runtime, scope, warn } = deps;
  return async (options) => {
    if (typeof options?.message !== "string") throw createInvalidInputError("message must be a string");
    reportUnsupportedOptions(options, warn);
    const config = runtime.config.current();
    const target = trimToUndefined(options.sessionKey) ? qualifySession(config, options) : undefined;
    if (!target && (options.deliver || !options.sessionId))
      throw createInvalidInputError("sessionKey is required. Without deliver, sessionId can replace it");
    await authorizeModels(deps, options);
    const route =
      target && options.deliver && resolveRoute(options, (await runtime.sessions.get(target))?.delivery?.context);

    // `runEmbeddedAgent` has defaults for `sessionId`, `runId`, `workspaceDir` and `timeoutMs`.
    const result = await runtime.agent.forPlugin(scope).runEmbeddedAgent({
      ...Object.fromEntries(RUN_OPTIONS.map((name) => [name, options[name]])),
      ...target,
      prompt: options.message,
      trigger: "user",
      thinkLevel: options.thinkingOnce ?? options.thinking,
      timeoutMs: parseTimeoutMs(options.timeout),
      agentAccountId: options.accountId,
      senderIsOwner: isOwnerTurn(deps, options),
    } as RunParams);

    const { payloads } = result;
    const entry = route && payloads.length > 0 && (await runtime.sessions.get(target));
    if (entry) await runtime.channels.deliver({ config, ...target, entry, payloads, route });
    return result;
  };
}
