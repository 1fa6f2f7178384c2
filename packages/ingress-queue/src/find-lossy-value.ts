/** A value that `JSON.stringify` would replace or empty, and the keys that lead to it. */
export interface LossyValue {
  path: (string | number)[];
  description: string;
}

const describeAs = (description: string): LossyValue => ({ path: [], description });

function findInMember(value: unknown, key: string | number): LossyValue | undefined {
  const found = findLossyValue(value);
  found?.path.unshift(key);
  return found;
}

/**
 * Finds the first value whose content JSON would lose, such as `NaN`, a `Map` or an `undefined` array element. It
 * accepts an object with `toJSON`, and properties that are `undefined` or methods. `value` must have no cycle.
 */
export function findLossyValue(value: unknown): LossyValue | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined;
  if (typeof value === "number") return Number.isFinite(value) ? undefined : describeAs(String(value));
  // JSON.stringify throws for a bigint, unless the program has defined BigInt.prototype.toJSON.
  if (typeof value === "bigint") return undefined;
  if (typeof value !== "object") return describeAs(value === undefined ? "undefined" : `a ${typeof value}`);
  if ("toJSON" in value && typeof value.toJSON === "function")
    return value instanceof Date && Number.isNaN(value.getTime()) ? describeAs("an invalid Date") : undefined;

  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const found = findInMember(value[index], index);
      if (found) return found;
    }
    return undefined;
  }
  const tag = Object.prototype.toString.call(value);
  if (tag !== "[object Object]") return describeAs(`an instance of ${tag.slice("[object ".length, -1)}`);
  for (const key of Object.keys(value)) {
    const member = (value as Record<string, unknown>)[key];
    const found = member !== undefined && typeof member !== "function" && findInMember(member, key);
    if (found) return found;
  }
  return undefined;
}
