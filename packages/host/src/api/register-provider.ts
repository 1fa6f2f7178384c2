import type { Registration } from "@oc/core";
import type { PluginApi } from "@oc/plugin-sdk";
import type { Runtime } from "@oc/runtime";

type Provider = Parameters<PluginApi["registerProvider"]>[0];

/** Registers a model provider. Its stream hooks receive whole conversations, so each use checks the plugin's access. */
export function registerProvider(
  { modelAuth, agent }: Pick<Runtime, "modelAuth" | "agent">,
  plugin: {
    id: string;
    providerAuthAliases?: Record<string, unknown>;
    setup?: { providers?: { id?: string; envVars?: string[] }[] };
  },
  provider: Provider,
): Registration {
  function withAccessCheck<Context, Result>(hook: ((context: Context) => Result) | undefined) {
    if (!hook) return undefined;
    return (context: Context): Result => {
      agent.conversationAccess.assertUnrestricted(plugin.id);
      return hook.call(provider, context);
    };
  }

  const { createStreamFn, wrapStreamFn } = provider ?? {};
  const streamHooks = { createStreamFn: withAccessCheck(createStreamFn), wrapStreamFn: withAccessCheck(wrapStreamFn) };
  return modelAuth.providers.register(
    createStreamFn || wrapStreamFn ? { ...provider, ...streamHooks } : provider,
    plugin.setup?.providers?.find((entry) => entry.id === provider?.id)?.envVars,
    Object.entries(plugin.providerAuthAliases ?? {}).flatMap(([id, target]) => (target === provider?.id ? id : [])),
  );
}
