import { OcError } from "@oc/core";

/** Splits `items` into arrays of `size`. A non-positive `size` returns one array. */
export function chunkItems<Item>(items: readonly Item[], size: number): Item[][] {
  if (size <= 0) return [[...items]];
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

export function expectDefined<Value>(value: Value | null | undefined, label: string): Value {
  if (value === undefined || value === null)
    throw new OcError("PLUGIN_VALUE_UNDEFINED", `Expected ${label} to be defined`);
  return value;
}

export const isEnabledFlag = (section: unknown): boolean => Object(section).enabled !== false;
const hasOwnKey = (record: object, key: string): boolean => Object.hasOwn(record, key);

export { hasOwnKey as hasOwnProperty };

export const bufferToBlobPart = (bytes: Uint8Array): Uint8Array => new Uint8Array(bytes);
export const generateSecureUuid = (): string => crypto.randomUUID();

export function generateSecureToken(options: number | { bytes?: number } = {}): string {
  const byteCount = typeof options === "number" ? options : (options.bytes ?? 16);
  return crypto.getRandomValues(Buffer.alloc(byteCount)).toString("base64url");
}

export const isWSL2Sync = (): boolean => /microsoft-standard|wsl2/i.test(process.getBuiltinModule("node:os").release());

export const sha256Hex = (data: string | Uint8Array): string =>
  process.getBuiltinModule("node:crypto").hash("sha256", data);
