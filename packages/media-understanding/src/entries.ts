import { assertResolved, type Config, type MediaEntryConfig } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import { describeModel } from "@oc/llm-host";
import { DEFAULT_MODEL, parseReference, resolveProviderId } from "@oc/model-auth";
import type { Deps } from "./deps.ts";
import type { AgentContext, Capability, FileRequest } from "./types.ts";

export const isCliEntry = (entry: MediaEntryConfig): boolean =>
  entry.type === "cli" || (!entry.type && Boolean(entry.command));

/** Whether the host can call the model directly, and it accepts image input. */
export function supportsImageInput(cfg: Config, provider: string, model: string | undefined): boolean {
  const metadata = model ? describeModel(cfg, { provider: resolveProviderId(cfg, provider), model }) : undefined;
  return Boolean(metadata?.baseUrl && metadata.input.includes("image"));
}

function supportsCapability({ pool }: Deps, cfg: Config, entry: MediaEntryConfig, capability: Capability): boolean {
  const listed = entry.capabilities?.length ? entry.capabilities : pool.find(entry.provider)?.capabilities;
  return listed
    ? listed.includes(capability)
    : capability === "image" && supportsImageInput(cfg, entry.provider ?? "", entry.model);
}

function listImageModels(cfg: Config): MediaEntryConfig[] {
  assertResolved(cfg, "agents.defaults.imageModel");
  const setting = cfg.agents?.defaults?.imageModel;
  const references = typeof setting === "string" ? [setting] : [setting?.primary, ...(setting?.fallbacks ?? [])];
  return references.flatMap((reference) =>
    reference ? [{ ...parseReference(cfg, reference, DEFAULT_MODEL.provider) }] : [],
  );
}

async function hasKey(
  { pool, auth }: Deps,
  { cfg: config, agentId }: AgentContext,
  provider: string,
): Promise<boolean> {
  if (await auth?.hasCredential({ config, agentId, provider })) return true;
  const providerConfig = getOwnProperty(config.models?.providers, provider);
  return Boolean(pool.find(provider)?.resolveAuth?.({ config, provider, providerConfig }));
}

/** Yields the active model's provider, then those in the config, then the rest by `autoPriority`. */
function* listAutomaticEntries(
  { pool }: Deps,
  cfg: Config,
  capability: Capability,
  active: FileRequest["activeModel"],
): Generator<{ provider: string; model?: string }> {
  const ranked = pool.list((provider) => provider.autoPriority?.[capability]).map(({ id }) => id);
  for (const name of [active?.provider ?? [], Object.keys(cfg.models?.providers ?? {}), ranked].flat()) {
    const plugin = pool.find(name);
    const provider = resolveProviderId(cfg, plugin?.id ?? name);
    const listed = getOwnProperty(cfg.models?.providers, provider)?.models?.find(
      ({ input }) => capability === "image" && input?.includes("image"),
    );
    // A chat model does not transcribe.
    const activeModel = name === active?.provider && capability === "video" ? active.model : undefined;
    if (listed || plugin?.capabilities?.includes(capability))
      yield { provider, model: activeModel ?? listed?.id ?? plugin?.defaultModels?.[capability] };
  }
}

/** Returns the entries to try, in order. It is empty if none is available, or the active model can read the image. */
export async function selectEntries(
  deps: Deps,
  agent: AgentContext,
  capability: Capability,
  active: FileRequest["activeModel"],
): Promise<MediaEntryConfig[]> {
  const { cfg } = agent;
  const configured =
    cfg.tools?.media?.models?.filter((entry) => supportsCapability(deps, cfg, entry, capability)) ?? [];
  if (configured.length > 0) return configured;
  // An entry whose provider did not resolve must not cause the file to be sent to another vendor.
  for (const entry of cfg.tools?.media?.models ?? []) assertResolved(entry, "provider");
  if (capability === "image") {
    const models = listImageModels(cfg);
    if (models.length > 0 || (active && supportsImageInput(cfg, active.provider, active.model))) return models;
  }
  for (const entry of listAutomaticEntries(deps, cfg, capability, active))
    if (await hasKey(deps, agent, entry.provider)) return [entry];
  return [];
}
