/** Compares two secrets in constant time, whatever their lengths. Returns `false` if either is not a string. */
export function safeEqualSecret(actual: unknown, expected: unknown): boolean {
  if (typeof actual !== "string" || typeof expected !== "string") return false;
  const { hash, timingSafeEqual } = process.getBuiltinModule("node:crypto");
  return timingSafeEqual(hash("sha256", actual, "buffer"), hash("sha256", expected, "buffer"));
}
