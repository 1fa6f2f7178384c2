import { isSecretRef } from "@oc/config";
import { OcError, trimToUndefined } from "@oc/core";

export const normalizeSecretInputString = trimToUndefined;

/** Removes the line breaks and non-Latin-1 characters that pasting adds to a key, and that a header cannot contain. */
export const normalizeSecretInput = (value: unknown): string =>
  typeof value === "string" ? value.replace(/[\r\n\u0100-\uffff]/g, "").trim() : "";

export const normalizeOptionalSecretInput = (value: unknown): string | undefined =>
  normalizeSecretInput(value) || undefined;

export const hasConfiguredSecretInput = (value: unknown): boolean =>
  trimToUndefined(value) !== undefined || isSecretRef(value);

export const hasConfiguredAccountValue = (value: unknown): boolean =>
  typeof value === "string" ? value.trim() !== "" : value !== undefined && value !== null;

export function normalizeResolvedSecretInputString({
  value,
  path,
}: {
  value: unknown;
  path: string;
}): string | undefined {
  if (!isSecretRef(value)) return trimToUndefined(value);
  throw new OcError(
    "SECRET_UNRESOLVED",
    `${path} is a secret reference that has not been resolved. Read it from the runtime's config`,
  );
}

/** An unresolved reference throws `SECRET_UNRESOLVED` or, in `inspect` mode, is reported in `status`. */
export function resolveSecretInputString(params: {
  value: unknown;
  path: string;
  mode?: "strict" | "inspect";
}): object {
  if (params.mode === "inspect" && isSecretRef(params.value))
    return { status: "configured_unavailable", ref: params.value };
  const value = normalizeResolvedSecretInputString(params);
  return { status: value ? "available" : "missing", value, ref: null };
}

export const coerceSecretRef = (value: unknown): object | null => (isSecretRef(value) ? value : null);

export { hasConfiguredSecretInput as hasConfiguredSecretInputValue };

type SecretsConfig = {
  secrets?: {
    defaults?: Record<string, string>;
    providers?: Record<string, { source?: string; allowlist?: string[] }>;
  };
};

/** Whether `ref` names the default provider of its source, and the config does not define that provider for it. */
export function isBuiltInDefaultSecretProviderRef(
  { secrets }: SecretsConfig,
  ref: { source: string; provider: string },
): boolean {
  const isDefault = ref.provider === (secrets?.defaults?.[ref.source] ?? "default");
  return ref.source === "env" && isDefault && secrets?.providers?.[ref.provider]?.source !== "env";
}

export function canResolveEnvSecretRefInReadOnlyPath({
  cfg = {},
  provider,
  id,
}: {
  cfg?: SecretsConfig;
  provider: string;
  id: string;
}): boolean {
  const { source, allowlist } = cfg.secrets?.providers?.[provider] ?? {};
  return source === "env"
    ? (allowlist?.includes(id) ?? true)
    : isBuiltInDefaultSecretProviderRef(cfg, { source: "env", provider });
}

/** The host resolves references when it loads the config, so one that is still in `value` has failed. */
export async function resolveConfiguredSecretInputString({ value, path }: { value: unknown; path: string }) {
  return isSecretRef(value)
    ? { unresolvedRefReason: `${path} is a secret reference that did not resolve` }
    : { value: trimToUndefined(value) };
}

export async function resolveConfiguredSecretInputWithFallback(params: {
  value: unknown;
  path: string;
  readFallback?(): string | undefined;
}) {
  const resolved = await resolveConfiguredSecretInputString(params);
  const secretRefConfigured = isSecretRef(params.value);
  if (resolved.value || secretRefConfigured) return { ...resolved, source: "config", secretRefConfigured };
  return { value: trimToUndefined(params.readFallback?.()), source: "fallback", secretRefConfigured };
}

/** A reference that is still in `value` has failed to resolve, and blocks the plugin's fallback to the environment. */
export function resolveReadOnlyEnvSecretRef(params: {
  value: unknown;
  normalizeValue(value: unknown): string | undefined;
}): { status: "available" | "missing" | "blocked"; value?: string } {
  if (isSecretRef(params.value)) return { status: "blocked" };
  const value = params.normalizeValue(params.value);
  return value ? { status: "available", value } : { status: "missing" };
}
