import type { Config } from "@oc/config";
import { getOwnProperty, isLoopbackHost } from "@oc/core";

interface Vendor {
  baseUrl: string;
  envVars: readonly string[];
  /** The operator runs the server, so any configured `baseUrl` counts as the vendor's endpoint. */
  selfHosted?: boolean;
}

const VENDORS: Record<string, Vendor> = {
  openai: { baseUrl: "https://api.openai.com/v1", envVars: ["OPENAI_API_KEY"] },
  anthropic: { baseUrl: "https://api.anthropic.com/v1", envVars: ["ANTHROPIC_OAUTH_TOKEN", "ANTHROPIC_API_KEY"] },
  google: {
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    envVars: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  },
  elevenlabs: { baseUrl: "https://api.elevenlabs.io", envVars: ["ELEVENLABS_API_KEY", "XI_API_KEY"] },
  openrouter: { baseUrl: "https://openrouter.ai/api/v1", envVars: ["OPENROUTER_API_KEY"] },
  mistral: { baseUrl: "https://api.mistral.ai/v1", envVars: ["MISTRAL_API_KEY"] },
  xai: { baseUrl: "https://api.x.ai/v1", envVars: ["XAI_API_KEY"] },
  together: { baseUrl: "https://api.together.xyz/v1", envVars: ["TOGETHER_API_KEY"] },
  deepgram: { baseUrl: "https://api.deepgram.com/v1", envVars: ["DEEPGRAM_API_KEY"] },
  lmstudio: { baseUrl: "http://127.0.0.1:1234/v1", envVars: ["LM_API_TOKEN"], selfHosted: true },
  ollama: { baseUrl: "http://127.0.0.1:11434", envVars: ["OLLAMA_API_KEY"], selfHosted: true },
  vllm: { baseUrl: "http://127.0.0.1:8000/v1", envVars: ["VLLM_API_KEY"], selfHosted: true },
};

// These match `URL.hostname`, which is already normalized.
const PRIVATE_ADDRESS = /^(0\.0\.0\.0|10(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|\[f[cd]\w\w:.*)$/;
const PRIVATE_NAME = /^[^.[]+$|\.(local|localhost|internal)$/;

export interface ProviderLocation {
  /** The configured `baseUrl`, else the known vendor's. */
  baseUrl?: string;
  /** On this machine or a private network. */
  isLocal: boolean;
  /** Whether `baseUrl` belongs to the vendor with this provider id. */
  isVendor: boolean;
}

/** Returns the endpoint of `provider`, and whether it is local or the vendor's. */
export function locateProvider(config: Config, provider: string): ProviderLocation {
  const vendor = getOwnProperty(VENDORS, provider);
  const baseUrl = getOwnProperty(config.models?.providers, provider)?.baseUrl ?? vendor?.baseUrl;
  const { hostname = "", origin } = URL.parse(baseUrl ?? "") ?? {};
  return {
    baseUrl,
    isLocal: isLoopbackHost(hostname) || [PRIVATE_ADDRESS, PRIVATE_NAME].some((pattern) => pattern.test(hostname)),
    isVendor: vendor !== undefined && (vendor.selfHosted === true || new URL(vendor.baseUrl).origin === origin),
  };
}

/** Returns the environment variables for a provider's key. The vendor's are omitted if `baseUrl` has another origin. */
export function resolveEnvNames(config: Config, provider: string, declared: readonly string[] = []): string[] {
  const builtIn = getOwnProperty(VENDORS, provider)?.envVars ?? [];
  if (builtIn.length === 0 || locateProvider(config, provider).isVendor) return [...new Set([...declared, ...builtIn])];
  return declared.filter((name) => !builtIn.includes(name));
}

/** Returns the key in `models.providers` that matches `provider` in any case, else `provider` in lower case. */
export function resolveProviderId(config: Config, provider: string): string {
  const ids = Object.keys(config.models?.providers ?? {});
  const trimmed = provider.trim();
  const lowerCase = trimmed.toLowerCase();
  return ids.includes(trimmed) ? trimmed : (ids.find((id) => id.toLowerCase() === lowerCase) ?? lowerCase);
}
