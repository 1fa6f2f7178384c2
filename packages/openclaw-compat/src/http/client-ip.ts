import type { IncomingMessage } from "node:http";
import { isLoopbackHost } from "@oc/core";

const loadNet = () => process.getBuiltinModule("node:net");
const getAddressFamily = (address: string): "ipv4" | "ipv6" => (address.includes(":") ? "ipv6" : "ipv4");

/** Returns the IP address in `text`, without brackets, a port or the prefix of an IPv4-mapped address. */
function parseAddress(text = ""): string | undefined {
  const address = text
    .trim()
    .toLowerCase()
    .replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2")
    .replace(/^::ffff:(?=\d+\.)/, "");
  return loadNet().isIP(address) ? address : undefined;
}

/** An entry of `trustedProxies` is an address or a CIDR range. A malformed entry matches nothing. */
export function isTrustedProxyAddress(input: string | undefined, trustedProxies: string[] = []): boolean {
  const proxies = new (loadNet().BlockList)();
  for (const entry of trustedProxies) {
    const [, base, prefixLength] = /^([^/]+)(?:\/(\d+))?$/.exec(entry.trim()) ?? [];
    const network = parseAddress(base);
    const bitCount = network?.includes(":") ? 128 : 32;
    if (network && Number(prefixLength ?? 0) <= bitCount)
      proxies.addSubnet(network, Number(prefixLength ?? bitCount), getAddressFamily(network));
  }
  const address = parseAddress(input);
  return address !== undefined && proxies.check(address, getAddressFamily(address));
}

/**
 * Returns the last hop that is not in `trustedProxies`. Forwarding headers from any other peer are ignored, and a header
 * never yields a loopback address, which rate limiters exempt.
 */
export function resolveClientIp(params: {
  remoteAddr?: string;
  forwardedFor?: string;
  realIp?: string;
  trustedProxies?: string[];
  allowRealIpFallback?: boolean;
}): string | undefined {
  const { remoteAddr, trustedProxies } = params;
  if (!isTrustedProxyAddress(remoteAddr, trustedProxies)) return parseAddress(remoteAddr);
  const forwarded = params.forwardedFor ?? (params.allowRealIpFallback ? params.realIp : undefined);
  const hops = forwarded?.split(",").map((hop) => parseAddress(hop)) ?? [];
  return hops.findLast((hop) => !hop || !(isLoopbackHost(hop) || isTrustedProxyAddress(hop, trustedProxies)));
}

export function resolveRequestClientIp(
  req: IncomingMessage | undefined,
  trustedProxies?: string[],
  allowRealIpFallback?: boolean,
): string | undefined {
  const forwardedFor = req?.headers?.["x-forwarded-for"]?.toString();
  const realIp = req?.headers?.["x-real-ip"]?.toString();
  const remoteAddr = req?.socket?.remoteAddress;
  return resolveClientIp({ remoteAddr, forwardedFor, realIp, trustedProxies, allowRealIpFallback });
}
