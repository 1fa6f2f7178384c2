import { createRequire } from "node:module";
import { MediaError } from "../errors.ts";
import type { LookupFn, SsrfPolicy } from "../types.ts";

const PRIVATE_NAME = /^localhost(\.localdomain)?$|\.(localhost|local|internal)$/;

/** Loaded on first use, since the plugin SDK imports this file at every start. */
const loadIpaddr = (): typeof import("ipaddr.js") => createRequire(import.meta.url)("ipaddr.js");

function isPublic(text: string): boolean {
  const ipaddr = loadIpaddr();
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast";

  const bytes = address.toByteArray();
  const isEmbeddedPublic = (): boolean => isPublic(bytes.slice(12).join("."));
  // On a network with NAT64 every IPv4 host has such an address.
  if (address.match(ipaddr.IPv6.parseCIDR("64:ff9b::/96"))) return isEmbeddedPublic();
  const isIsatap = address.parts[5] === 0x5efe && ((address.parts[4] ?? 0) & 0xfcff) === 0;
  if (isIsatap && !isEmbeddedPublic()) return false;
  // ipaddr.js classifies unassigned ranges as unicast, including `::127.0.0.1`.
  return address.range() === "unicast" && address.match(ipaddr.IPv6.parseCIDR("2000::/3"));
}

function normalizeHost(host: string): string {
  return host
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$|\.+$/g, "");
}

/** Whether `host` is one of the names or `*.suffix` patterns. */
export function isListed(host: string, patterns: readonly string[]): boolean {
  return patterns
    .map(normalizeHost)
    .some((pattern) => (pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern));
}

const allowsPrivateNetwork = (policy: SsrfPolicy): boolean =>
  policy.allowPrivateNetwork === true || policy.dangerouslyAllowPrivateNetwork === true;

function allowsPrivateAddress(url: URL, host: string, policy: SsrfPolicy): boolean {
  return (
    allowsPrivateNetwork(policy) ||
    (policy.allowedHostnames ?? []).some((allowed) => normalizeHost(allowed) === host) ||
    (policy.allowedOrigins ?? []).some((allowed) => URL.parse(allowed)?.origin === url.origin)
  );
}

/** Whether `hostname` is private by its text alone. It makes no DNS lookup, so it does not replace the guard. */
export function isPrivateHost(hostname: string): boolean {
  const host = normalizeHost(hostname);
  return PRIVATE_NAME.test(host) || (loadIpaddr().isValid(host) && !isPublic(host));
}

const LOCAL_RANGES = ["loopback", "private", "linkLocal", "uniqueLocal", "carrierGradeNat"];

/** Whether `hostname` is `localhost` or an address in a local range. Unlike `isPrivateHost`, it is safe as an allow rule. */
export function isLocalNetworkHost(hostname: string): boolean {
  const host = normalizeHost(hostname);
  return (
    host === "localhost" || (loadIpaddr().isValid(host) && LOCAL_RANGES.includes(loadIpaddr().process(host).range()))
  );
}

function createBlockedError(reason: string): MediaError {
  return new MediaError("URL_BLOCKED", `Blocked: ${reason}`);
}

const createPrivateAddressError = (host: string): MediaError =>
  createBlockedError(`${host} is a private or reserved address. To reach it, add it to the policy's allowedHostnames`);

/** Throws `URL_BLOCKED` if `policy` denies `url` whatever its host resolves to. */
export function assertAllowedHost(url: URL, policy: SsrfPolicy): void {
  if (url.protocol !== "http:" && url.protocol !== "https:")
    throw createBlockedError("only http and https URLs are fetched");
  if (url.username || url.password)
    throw createBlockedError("the URL contains a user or password. Send an Authorization header");
  const host = normalizeHost(url.hostname);
  if (isListed(host, policy.blockedHostnames ?? []))
    throw createBlockedError(`${host} is in the policy's blockedHostnames`);
  if (policy.hostnameAllowlist?.length && !isListed(host, policy.hostnameAllowlist))
    throw createBlockedError(`${host} is not in the policy's hostnameAllowlist`);
  if (!allowsPrivateAddress(url, host, policy) && isPrivateHost(host)) throw createPrivateAddressError(host);
}

/** Resolves the addresses that a request for `url` may connect to. Rejects with `URL_BLOCKED` if `policy` denies any. */
export async function resolveAllowedAddresses(url: URL, policy: SsrfPolicy, lookup: LookupFn): Promise<string[]> {
  assertAllowedHost(url, policy);
  const host = normalizeHost(url.hostname);
  const found = loadIpaddr().isValid(host) ? { address: host } : await lookup(url.hostname, { all: true });
  const addresses = [found].flat().map(({ address }) => address);
  if (addresses.length === 0) throw createBlockedError(`${host} has no address`);
  if (!allowsPrivateAddress(url, host, policy) && !addresses.every(isPublic)) throw createPrivateAddressError(host);
  // Trust in a name does not extend to a metadata service that its DNS record points to.
  const isLinkLocal = (address: string): boolean => loadIpaddr().process(address).range() === "linkLocal";
  if (!allowsPrivateNetwork(policy) && !loadIpaddr().isValid(host) && addresses.some(isLinkLocal))
    throw createBlockedError(
      `${host} resolves to a link-local address. To reach it, set the policy's allowPrivateNetwork`,
    );
  return addresses;
}
