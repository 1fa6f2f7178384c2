import { isIP, type LookupFunction } from "node:net";
import { Agent, type Dispatcher, ProxyAgent } from "undici";

export interface Connection {
  dispatcher: RequestInit["dispatcher"];
  close(): Promise<void>;
}

const toConnection = (agent: Dispatcher): Connection => ({
  dispatcher: agent as unknown as RequestInit["dispatcher"],
  close: () => agent.destroy(),
});

export const createProxyConnection = (proxyUrl: string): Connection => toConnection(new ProxyAgent(proxyUrl));

/** Connects only to these addresses, so a name cannot be checked as one host and then resolve to another. */
export function createPinnedConnection(addresses: readonly string[]): Connection {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (_name, _options, callback) => process.nextTick(callback, null, all);
  return toConnection(new Agent({ connect: { lookup }, autoSelectFamily: true }));
}
