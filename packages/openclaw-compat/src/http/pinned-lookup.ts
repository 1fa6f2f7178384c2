import type { LookupFunction } from "node:net";

/** Returns a replacement for `dns.lookup` that yields only `addresses`. */
export function createPinnedLookup(addresses: string[]): LookupFunction {
  const records = addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
  return (_hostname, options, callback) =>
    options?.all
      ? process.nextTick(callback, null, records)
      : process.nextTick(callback, null, records[0]?.address, records[0]?.family);
}
