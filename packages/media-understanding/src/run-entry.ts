import type { MediaEntryConfig } from "@oc/config";
import { getErrorMessage, getOwnProperty, OcError, redactSecrets } from "@oc/core";
import { computeCostUsd, describeModel } from "@oc/llm-host";
import { findModelConfig, locateProvider } from "@oc/model-auth";
import type { Attachment, SizeLimits } from "./attachment.ts";
import { resolveProviderAccess, withProviderEndpoint } from "./credentials.ts";
import type { Deps } from "./deps.ts";
import type { AgentContext, Capability, TextResult } from "./types.ts";
import { createVisionMethods } from "./vision.ts";

/** A config entry with its defaults applied. */
export type ResolvedEntry = MediaEntryConfig & SizeLimits & { provider: string; timeoutMs: number; maxTokens?: number };

export function createUnsupportedError(provider: string, feature: string): OcError {
  return new OcError(
    "UNDERSTANDING_UNSUPPORTED",
    `The provider ${provider} does not support ${feature}, or is not registered`,
  );
}

export function runCliEntry({ pool, runCommand }: Deps, file: Attachment, entry: ResolvedEntry): Promise<TextResult> {
  const { command = "", args = [], timeoutMs } = entry;
  return file.withPath(entry, async (path) => {
    const values = {
      AttachmentPath: path,
      MediaPath: path,
      Prompt: entry.prompt,
      Language: entry.language,
      MaxChars: entry.maxChars,
    };
    const expandPlaceholders = (arg: string): string =>
      arg.replace(/\{\{\s*(\w+)\s*\}\}/g, (written, name) =>
        Object.hasOwn(values, name) ? String(getOwnProperty(values, name) ?? "") : written,
      );
    const result = await pool.attempt({ name: command, timeoutMs }, (signal) =>
      runCommand([command, ...args.map(expandPlaceholders)], { signal }),
    );
    if (result.code === 0) return { text: result.stdout };
    throw new OcError(
      "UNDERSTANDING_FAILED",
      `${command} exited with ${result.code ?? result.signal}: ${result.stderr.trim().slice(-500)}`,
    );
  });
}

/** Marks a provider's default image model as accepting images, which its chat catalog may not say. The config overrides that. */
function withImageModel(llm: NonNullable<Deps["llm"]>, imageModel: string | undefined): NonNullable<Deps["llm"]> {
  return {
    generate: (candidate, request) => llm.generate(candidate, request),
    async resolveModels(choice) {
      const [candidate] = await llm.resolveModels(choice);
      const isDeclared = candidate.model === imageModel && !findModelConfig(choice.config, candidate);
      return [isDeclared ? { ...candidate, input: ["text", "image"] } : candidate];
    },
  };
}

export async function describeImage(
  { pool, llm }: Deps,
  agent: AgentContext,
  file: Attachment,
  entry: ResolvedEntry,
): Promise<TextResult> {
  const { provider, model, prompt, maxTokens, timeoutMs } = entry;
  const image = await file.readImage(entry);
  const plugin = pool.find(provider);
  const describe =
    plugin?.describeImage?.bind(plugin) ??
    (llm && createVisionMethods(withImageModel(llm, plugin?.defaultModels?.image)).describeImage);
  if (!describe) throw createUnsupportedError(provider, "images");
  const call = {
    ...image,
    ...agent,
    cfg: withProviderEndpoint(agent.cfg, provider, entry),
    provider,
    model,
    prompt,
    maxTokens,
    timeoutMs,
  };
  return pool.attempt({ name: provider, timeoutMs }, (signal) => describe({ ...call, signal }));
}

export async function callProviderWithKey(
  deps: Deps,
  agent: AgentContext,
  file: Attachment,
  entry: ResolvedEntry,
  capability: Capability,
): Promise<TextResult> {
  const { provider, model, prompt, language, timeoutMs } = entry;
  const bytes = await file.read(entry);
  const cfg = withProviderEndpoint(agent.cfg, provider, entry);
  const plugin = deps.pool.find(provider);
  const address = plugin ? undefined : locateProvider(cfg, provider).baseUrl;
  const compatible = address && capability === "audio" ? deps.transcribeCompatible : undefined;
  const method = (capability === "audio" ? plugin?.transcribeAudio : plugin?.describeVideo)?.bind(plugin) ?? compatible;
  if (!method) throw createUnsupportedError(provider, capability);

  const access = await resolveProviderAccess(deps, { ...agent, cfg }, provider);
  const speech = capability === "audio" && { language, query: getOwnProperty(entry.providerOptions, provider) };
  const call = { ...bytes, ...access, ...speech, baseUrl: address ?? access.baseUrl, model, prompt, timeoutMs };
  const result = await deps.pool
    .attempt({ name: provider, timeoutMs }, (signal) => method({ ...call, signal }))
    .catch((error: unknown) => {
      const message = redactSecrets(getErrorMessage(error), [access.apiKey]);
      throw message === getErrorMessage(error) ? error : new OcError("UNDERSTANDING_FAILED", message);
    });
  // A plugin's provider may resolve with no result.
  const usage = result?.usage;
  if (usage) {
    const modelRef = { provider, model: result.model ?? model ?? "" };
    const costUsd = computeCostUsd(describeModel(cfg, modelRef, agent.agentId), usage);
    deps.onUsage?.({ ...modelRef, agentId: agent.agentId, pluginId: agent.pluginId, usage, costUsd });
  }
  return result;
}
