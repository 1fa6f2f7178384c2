import { getOwnProperty } from "@oc/core";
import { findModelConfig } from "@oc/model-auth";
import type { ModelCandidate } from "./candidates.ts";

/** Returns the header of the provider's `request.auth`, which replaces its key, or `undefined` if there is none. */
export function getAuthHeader({ config, provider }: ModelCandidate): Record<string, string> | undefined {
  const auth = getOwnProperty(config.models?.providers, provider)?.request?.auth;
  if (auth?.mode === "authorization-bearer") return { authorization: `Bearer ${auth.token ?? ""}` };
  return auth?.mode === "header" ? { [auth.headerName]: `${auth.prefix ?? ""}${auth.value ?? ""}` } : undefined;
}

/** Returns the request headers that the config sets for the provider and the model. */
export function getConfiguredHeaders(candidate: ModelCandidate): Record<string, string> {
  const settings = getOwnProperty(candidate.config.models?.providers, candidate.provider);
  const modelHeaders = findModelConfig(candidate.config, candidate)?.headers;
  return { ...settings?.headers, ...settings?.request?.headers, ...modelHeaders, ...getAuthHeader(candidate) };
}
