import { type Config, type ConfigService, getDefaultAgentId } from "@oc/config";
import { trimToUndefined } from "@oc/core";
import { ProviderAuthError } from "./errors.ts";
import { DEFAULT_MODEL, type DefaultModelSource, findAgentModel, parseReference } from "./references.ts";
import type { Auth, CredentialLookups, HostAuth, ModelIdentity } from "./types.ts";
import { resolveProviderId } from "./vendors.ts";

/** Resolves a model reference. A bare id uses the provider of the default agent's model. */
async function resolveModelIdentity(
  auth: HostAuth & DefaultModelSource,
  config: Config,
  input: ModelIdentity | string,
): Promise<ModelIdentity> {
  if (typeof input !== "string") return input;
  const agentModel = input.includes("/")
    ? undefined
    : await findAgentModel(auth, { config, agentId: getDefaultAgentId(config) });
  const { provider, model: id } = parseReference(config, input, (agentModel ?? DEFAULT_MODEL).provider);
  return { provider, id };
}

/** Only `provider` and `cfg` are forwarded, so a plugin cannot select another agent or auth profile. */
export function createPluginView(
  auth: HostAuth & DefaultModelSource,
  { current }: Pick<ConfigService, "current">,
): CredentialLookups {
  function resolveProviderAuth(config: Config, name: string | undefined): Promise<Auth> {
    const provider = trimToUndefined(name);
    if (!provider)
      throw new ProviderAuthError(
        "AUTH_INVALID_INPUT",
        "provider must be a non-empty string, or model must have the form provider/model",
      );
    return auth.resolve({ config, agentId: getDefaultAgentId(config), provider: resolveProviderId(config, provider) });
  }

  return {
    resolveApiKeyForProvider: async ({ provider, cfg }) => resolveProviderAuth(cfg ?? current(), provider),
    async getApiKeyForModel({ model, cfg }) {
      const config = cfg ?? current();
      return resolveProviderAuth(config, (await resolveModelIdentity(auth, config, model))?.provider);
    },
    async getRuntimeAuthForModel({ model, cfg }) {
      const config = cfg ?? current();
      const identity = await resolveModelIdentity(auth, config, model);
      return auth.prepare(config, identity, await resolveProviderAuth(config, identity?.provider));
    },
  };
}
