import { assertResolved, type Config } from "@oc/config";
import { errorCode, getOwnProperty, OcError } from "@oc/core";
import { NO_KEY } from "@oc/model-auth";
import type { Deps } from "./deps.ts";
import type { AgentContext, AuthenticatedCall, MediaAuth } from "./types.ts";

type Endpoint = Pick<AuthenticatedCall, "baseUrl" | "headers">;

/** Returns `cfg` with an entry's endpoint as the provider's, so that the normal rules decide which key is sent there. */
export function withProviderEndpoint(cfg: Config, provider: string, { baseUrl, headers }: Endpoint): Config {
  if (!baseUrl && !headers) return cfg;
  assertResolved(cfg, ["models", "providers", provider]);
  const configured = getOwnProperty(cfg.models?.providers, provider);
  const overridden = { ...configured, ...(baseUrl && { baseUrl }), headers: { ...configured?.headers, ...headers } };
  return { ...cfg, models: { ...cfg.models, providers: { ...cfg.models?.providers, [provider]: overridden } } };
}

async function findAuth(
  { auth, pool }: Deps,
  { cfg: config, agentId }: AgentContext,
  provider: string,
): Promise<MediaAuth> {
  let missing: unknown = new OcError("missing-provider-auth", `There is no key for ${provider}`);
  const found = await auth?.resolve({ config, agentId, provider }).catch((error: unknown) => {
    if (errorCode(error) !== "missing-provider-auth") throw error;
    missing = error;
  });
  if (found?.apiKey && found.apiKey !== NO_KEY) return { kind: "api-key", apiKey: found.apiKey, source: found.source };
  const providerAuth = pool
    .find(provider)
    ?.resolveAuth?.({ config, provider, providerConfig: getOwnProperty(config.models?.providers, provider) });
  if (providerAuth) return providerAuth;
  if (found) return { kind: "none", source: found.source };
  throw missing;
}

export async function resolveProviderAccess(
  deps: Deps,
  agent: AgentContext,
  provider: string,
): Promise<Endpoint & Pick<AuthenticatedCall, "apiKey" | "auth">> {
  const auth = await findAuth(deps, agent, provider);
  const { baseUrl, headers } = getOwnProperty(agent.cfg.models?.providers, provider) ?? {};
  return { auth, apiKey: auth.kind === "none" ? NO_KEY : auth.apiKey, baseUrl, headers };
}
