import { assertResolved, type Config, type LocalServiceConfig } from "@oc/config";
import { type Clock, getOwnProperty, isLoopbackUrl, stripTrailingSlashes, withTimeout } from "@oc/core";
import { LlmError } from "../errors.ts";
import type { LocalServiceTarget } from "../types.ts";

const PROBE_TIMEOUT_MS = 2000;

/** How to start one provider's server and check its health. */
export interface ServicePlan {
  providerId: string;
  settings: LocalServiceConfig;
  healthUrl: string;
  headers: Record<string, string>;
}

/** Returns the URL without its query, fragment and trailing slashes. */
function normalizeUrl(text: string): string | undefined {
  const url = URL.parse(text);
  return url ? url.origin + stripTrailingSlashes(url.pathname) : undefined;
}

const stripVersion = (url: string | undefined): string | undefined => url?.replace(/\/v1$/, "");

function readHeaders(headers: LocalServiceTarget["headers"]): Record<string, string> {
  try {
    return Object.fromEntries(new Headers(headers));
  } catch {
    throw new LlmError("LLM_INVALID_INPUT", "The headers for a local service must be valid HTTP headers");
  }
}

/** Returns `undefined` for a provider without `localService`. The command comes only from the config, never the caller. */
export function planService(
  config: Config,
  { providerId, baseUrl, headers }: LocalServiceTarget,
): ServicePlan | undefined {
  const provider = getOwnProperty(config.models?.providers, providerId);
  const settings = provider?.localService;
  if (!settings) return undefined;
  assertResolved(provider, "baseUrl", "localService");

  const requestedUrl = normalizeUrl(baseUrl);
  const configuredUrl = provider.baseUrl ? normalizeUrl(provider.baseUrl) : isLoopbackUrl(baseUrl) && requestedUrl;
  if (!configuredUrl || stripVersion(configuredUrl) !== stripVersion(requestedUrl)) {
    const requirement = provider.baseUrl ? `match models.providers.${providerId}.baseUrl` : "be a loopback address";
    throw new LlmError(
      "LLM_SERVICE_URL_MISMATCH",
      `The baseUrl of the local service ${providerId} must ${requirement}`,
    );
  }
  // Ollama's `baseUrl` usually omits `/v1`, which its model list requires.
  const root = (provider.api ?? providerId) === "ollama" ? `${stripVersion(configuredUrl)}/v1` : configuredUrl;
  return { providerId, settings, healthUrl: settings.healthUrl ?? `${root}/models`, headers: readHeaders(headers) };
}

/** Sends one health check. It rejects only with `signal.reason`. */
export async function isHealthy(
  { clock, fetch = globalThis.fetch }: { clock: Clock; fetch?: typeof globalThis.fetch },
  { healthUrl, headers }: ServicePlan,
  signal: AbortSignal,
): Promise<boolean> {
  const probeController = new AbortController();
  try {
    const pendingResponse = fetch(healthUrl, {
      headers,
      redirect: "manual",
      signal: AbortSignal.any([signal, probeController.signal]),
    });
    const response = await withTimeout(clock, PROBE_TIMEOUT_MS, pendingResponse);
    await response.body?.cancel();
    return response.ok;
  } catch {
    probeController.abort();
    signal.throwIfAborted();
    return false;
  }
}
