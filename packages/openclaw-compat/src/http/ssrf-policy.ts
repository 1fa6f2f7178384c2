import { isLoopbackHost, isRecord } from "@oc/core";
import { normalizeStringEntriesLower } from "../util/strings.ts";

const hasOptIn = (value: unknown): boolean =>
  isRecord(value) && (value.allowPrivateNetwork === true || value.dangerouslyAllowPrivateNetwork === true);

/** Accepts `true`, or an account config with the opt-in at the top level or under `network`. */
export function isPrivateNetworkOptInEnabled(input: unknown): boolean {
  return input === true || hasOptIn(input) || (isRecord(input) && hasOptIn(input.network));
}

export function ssrfPolicyFromPrivateNetworkOptIn(input: unknown): { allowPrivateNetwork: true } | undefined {
  return isPrivateNetworkOptInEnabled(input) ? { allowPrivateNetwork: true } : undefined;
}

export {
  ssrfPolicyFromPrivateNetworkOptIn as ssrfPolicyFromAllowPrivateNetwork,
  ssrfPolicyFromPrivateNetworkOptIn as ssrfPolicyFromDangerouslyAllowPrivateNetwork,
};

export function normalizeHostnameSuffixAllowlist(suffixes?: readonly string[], defaults?: readonly string[]): string[] {
  const normalized = normalizeStringEntriesLower(suffixes?.length ? suffixes : defaults);
  const hosts = normalized.map((suffix) => suffix.replace(/^\*?\.|\.$/g, "")).filter(Boolean);
  return hosts.includes("*") ? ["*"] : [...new Set(hosts)];
}

export { isLoopbackHost };

/** Each suffix allows that host and its subdomains. An empty list or `*` means no restriction. */
export function buildHostnameAllowlistPolicyFromSuffixAllowlist(
  suffixes: readonly string[] = [],
): { hostnameAllowlist: string[] } | undefined {
  const hosts = normalizeHostnameSuffixAllowlist(suffixes);
  if (hosts.length === 0 || hosts.includes("*")) return undefined;
  return { hostnameAllowlist: hosts.flatMap((host) => [host, `*.${host}`]) };
}

export const normalizeHostname = (hostname: string): string =>
  hostname
    .trim()
    .toLowerCase()
    .replace(/\.$/, "")
    .replace(/^\[(.*)\]$/, "$1");

export function isHttpsUrlAllowedByHostnameSuffixAllowlist(url: string, suffixes: readonly string[]): boolean {
  const { protocol, hostname = "" } = URL.parse(url) ?? {};
  return protocol === "https:" && suffixes.some((suffix) => suffix === "*" || `.${hostname}`.endsWith(`.${suffix}`));
}

const parseHttpUrl = (url: string): URL | undefined => (/^\s*https?:/i.test(url) && URL.parse(url)) || undefined;

export function ssrfPolicyFromHttpBaseUrlAllowedOrigin(baseUrl: string): object | undefined {
  const url = parseHttpUrl(baseUrl);
  return url && { allowedOrigins: [url.origin] };
}

export function ssrfPolicyFromHttpBaseUrlAllowedHostname(baseUrl: string): object | undefined {
  const url = parseHttpUrl(baseUrl);
  return url && { allowedHostnames: [url.hostname] };
}

/** Returns the union of the lists of `policies`, with each flag that one of them sets, or `undefined` if that is empty. */
export function mergeSsrFPolicies(...policies: (object | undefined)[]): object | undefined {
  const merged: Record<string, unknown> = {};
  for (const [key, value] of policies.flatMap((policy) => Object.entries(policy ?? {}))) {
    if (Array.isArray(value)) merged[key] = [...new Set([merged[key] ?? [], value].flat())];
    else if (value) merged[key] = value;
  }
  return Object.keys(merged).length > 0 ? merged : undefined;
}
