/** Looks up an untrusted `key` without the prototype chain, so that `"constructor"` returns `undefined`. */
export function getOwnProperty<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Returns a copy of `fields` without its `undefined` values, which would override others in a spread. */
export function omitUndefined<T extends object>(fields: T): T {
  // An assignment would set the prototype. For other keys it is five times as fast.
  if (Object.hasOwn(fields, "__proto__"))
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
  const result = {} as T;
  for (const key of Object.keys(fields) as (keyof T)[]) if (fields[key] !== undefined) result[key] = fields[key];
  return result;
}

/** Returns a copy of `fields` without its `undefined` and `null` values. */
export function omitNullish<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as Partial<T>;
}

/** Freezes `value` and everything reachable from it. An object that is already frozen is not traversed. */
export function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  }
  return value;
}
