import { type Env, getErrorMessage, getOwnProperty, runSteps, type Steps } from "@oc/core";
import { ConfigError } from "../errors.ts";
import type { SecretsConfig } from "../schema/secrets.ts";
import { findUnresolved } from "../unresolved.ts";
import {
  openEnvProvider,
  openExecProvider,
  openFileProvider,
  type ResolveMode,
  type SecretLookup,
} from "./providers.ts";
import { describeSecretRef, type SecretRef, toSecretRef } from "./reference.ts";

export interface SecretContext {
  /** The config whose `secrets.providers` resolve the references. */
  config: { secrets?: SecretsConfig };
  env: Env;
  /** The directory against which a provider's relative `path` is resolved. Default: the working directory. */
  baseDirectory?: string;
}

export type Resolution = { value: string } | { reason: string };

function* openProvider(ref: SecretRef, ids: string[], context: SecretContext, mode: ResolveMode): Steps<SecretLookup> {
  const { source } = ref;
  const { config, env, baseDirectory } = context;
  if (source === "store")
    throw new Error("oc does not have OpenClaw's secret store. Use an env, file or exec reference");
  const defaultName = source === "env" ? (config.secrets?.defaults?.env ?? "default") : undefined;
  const name = ref.provider === "default" ? (defaultName ?? ref.provider) : ref.provider;
  const configured = getOwnProperty(config.secrets?.providers, name);
  const settings = (configured?.source ?? source) === source ? configured : undefined;
  if (!settings && name !== defaultName) throw new Error(`secrets.providers has no ${source} provider named ${name}`);
  const unresolved = findUnresolved(settings);
  if (unresolved) throw new Error(unresolved);
  const request = { name, settings: settings ?? {}, ids, env, baseDirectory, mode };
  if (source === "exec") return yield* openExecProvider(request);
  return source === "file" ? openFileProvider(request) : openEnvProvider(request);
}

/** Queries each provider once, and returns a lookup function for any of `refs`. */
export function* fetchSecrets(
  refs: readonly SecretRef[],
  context: SecretContext,
  mode: ResolveMode,
): Steps<(ref: SecretRef) => Resolution> {
  const getProviderKey = ({ source, provider }: SecretRef): string => `${source}:${provider}`;
  const lookups = new Map<string, SecretLookup>();
  for (const [provider, group] of Map.groupBy(refs, getProviderKey)) {
    const ids = [...new Set(group.map(({ id }) => id))];
    try {
      lookups.set(provider, yield* openProvider(group[0] as SecretRef, ids, context, mode));
    } catch (error) {
      lookups.set(provider, () => {
        throw error;
      });
    }
  }

  return (ref) => {
    const createFailure = (cause: string) => ({
      reason: `the secret ${describeSecretRef(ref)} did not resolve: ${cause}`,
    });
    try {
      const value = lookups.get(getProviderKey(ref))?.(ref.id);
      return typeof value === "string" && value.trim() ? { value } : createFailure("it is missing, empty or not text");
    } catch (error) {
      return createFailure(getErrorMessage(error));
    }
  };
}

/** Resolves a reference to a non-empty secret, or rejects with `SECRET_UNRESOLVED`. Other text is returned unchanged. */
export async function resolveSecret(input: string | SecretRef, context: SecretContext): Promise<string> {
  const ref = toSecretRef(input);
  if (!ref && typeof input === "string") return input;
  const resolution = ref
    ? (await runSteps(fetchSecrets([ref], context, "async")))(ref)
    : { reason: "a secret reference is exactly { source, provider, id }" };
  if ("value" in resolution) return resolution.value;
  throw new ConfigError("SECRET_UNRESOLVED", `A credential cannot be used, because ${resolution.reason}`);
}
