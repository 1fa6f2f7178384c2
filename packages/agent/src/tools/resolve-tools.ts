import { type Config, type ConfigService, qualifySession } from "@oc/config";
import { lazy } from "@oc/core";
import { isSandboxed } from "@oc/sandbox";
import {
  findNativeToolRestriction,
  normalizeToolName,
  resolveToolPolicy,
  type ToolPolicyParams,
} from "@oc/tool-policy";
import { canAllowPrefix } from "./name-prefix.ts";
import type { ToolEntry, ToolRegistry } from "./tool-registry.ts";
import type { RemoteToolSource, Tool, ToolContext } from "./types.ts";

export interface ResolveToolsDeps {
  registry: Pick<ToolRegistry, "createTools">;
  config: Pick<ConfigService, "current">;
  remoteTools?: RemoteToolSource;
}

/** The part of a `ToolContext` that the run supplies. */
type RunToolContext = Omit<ToolContext, "runtimeConfig" | "getRuntimeConfig" | "sandboxed">;

interface ToolRestrictions
  extends Pick<ToolPolicyParams, "spawnDepth" | "isSubagent" | "origin" | "toolsAllow" | "toolsAlsoAllow"> {
  disableTools?: boolean;
  sandboxSessionKey?: string;
}

type AttemptedModel = NonNullable<ToolPolicyParams["model"]>;

/** The tools of one run. The policy depends on the model, so it is applied again for each fallback. */
export interface RunTools {
  /** Adds the remote tools that the policy could allow to `list`. Returns `undefined` if there is nothing to wait for. */
  loadRemoteTools(model: AttemptedModel): Promise<void> | undefined;
  isSandboxed(): boolean;
  /** Returns the tools that the policy allows. The factories run once. Of two tools with one name, the first is used. */
  list(model: AttemptedModel): Tool[];
  /** Returns the setting that a backend with its own file, shell and web tools would violate, if any. */
  findNativeRestriction(model: AttemptedModel): string | undefined;
}

export type ResolveTools = (
  context: RunToolContext,
  restrictions: ToolRestrictions,
  coreTools: readonly Tool[],
) => RunTools;

export function createToolResolver({ registry, config: configService, remoteTools }: ResolveToolsDeps): ResolveTools {
  const getRuntimeConfig: ToolContext["getRuntimeConfig"] = () => configService.current();
  return (context, { disableTools, sandboxSessionKey, ...restrictions }, coreTools) => {
    const { config: runConfig, agentId, sessionKey } = context;
    const isSandboxedIn = (config: Config): boolean =>
      isSandboxed({ config, agentId, sessionKey: sandboxSessionKey ?? sessionKey });
    let offeredNames: string[] = [];
    let offeredModel: AttemptedModel | undefined;
    let remoteEntries: ToolEntry[] = [];
    const createLocalTools = lazy((): ToolEntry[] => [
      ...registry.createTools({
        ...context,
        runtimeConfig: runConfig,
        getRuntimeConfig,
        listToolNames: () => offeredNames,
        hasFewerToolsThanMain,
        sandboxed: isSandboxedIn(runConfig),
      }),
      ...coreTools.map((tool) => ({ tool, name: tool.name })),
    ]);
    const createTools = (): ToolEntry[] => [...createLocalTools(), ...remoteEntries];

    function hasFewerToolsThanMain(): boolean {
      const config = configService.current();
      const main = { config, ...qualifySession(config, { agentId }) };
      const { allows } = resolveToolPolicy({ ...main, model: offeredModel, sandboxed: isSandboxed(main) });
      return createTools().some(
        ({ name, pluginId, optional }) =>
          allows({ name, pluginId, optional }) && !offeredNames.includes(normalizeToolName(name)),
      );
    }

    /** The current config applies too: a channel or a plugin may pass a snapshot from before a reload. */
    const listPolicyParams = (model: AttemptedModel): ToolPolicyParams[] =>
      [...new Set([runConfig, configService.current()])].map((config) => ({
        ...restrictions,
        config,
        agentId,
        sessionKey,
        model,
        sandboxed: isSandboxedIn(config),
      }));

    return {
      loadRemoteTools(model) {
        if (disableTools || !remoteTools) return undefined;
        const { pluginId } = remoteTools;
        const getPolicies = lazy(() => listPolicyParams(model).map(resolveToolPolicy));
        const listing = remoteTools.listTools({
          reservedNames: createLocalTools().map(({ name }) => name),
          isPrefixAllowed: (prefix) => getPolicies().every((policy) => canAllowPrefix(policy, pluginId, prefix)),
        });
        return listing?.then((tools) => {
          remoteEntries = tools.map((tool) => ({ tool, name: tool.name, pluginId }));
        });
      },
      isSandboxed: () => isSandboxedIn(runConfig),
      list(model) {
        if (disableTools || createTools().length === 0) return [];
        const [runPolicy, currentPolicy] = listPolicyParams(model).map(resolveToolPolicy);
        const toolsByName = new Map<string, Tool>();
        for (const { tool, name, pluginId, optional } of createTools()) {
          // The run's config alone decides which optional tools are enabled.
          const isAllowed =
            runPolicy?.allows({ name, pluginId, optional }) && (currentPolicy?.allows({ name, pluginId }) ?? true);
          if (isAllowed) toolsByName.getOrInsert(normalizeToolName(name), tool);
        }
        offeredNames = [...toolsByName.keys()];
        offeredModel = model;
        return [...toolsByName.values()];
      },
      findNativeRestriction: (model) => listPolicyParams(model).map(findNativeToolRestriction).find(Boolean),
    };
  };
}
