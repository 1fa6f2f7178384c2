const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const LOOPBACK_ADDRESS = new RegExp(String.raw`^(?:::1|(?:::ffff:)?127(?:\.${OCTET}){3})$`, "i");

/** Whether `address` is `::1` or in 127.0.0.0/8, as a socket reports it: IPv4-mapped addresses are included. */
export function isLoopbackAddress(address: string | undefined): boolean {
  return LOOPBACK_ADDRESS.test(address ?? "");
}

/** Whether `host` is `localhost` or a loopback address. Case, outer white space and IPv6 brackets are ignored. */
export function isLoopbackHost(host: string): boolean {
  const name = host.trim().replace(/^\[|\]$/g, "");
  return name.toLowerCase() === "localhost" || isLoopbackAddress(name);
}

/** Whether `url` is valid and its host is a loopback host. */
export function isLoopbackUrl(url: string): boolean {
  return isLoopbackHost(URL.parse(url)?.hostname ?? "");
}
