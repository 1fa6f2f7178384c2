/** Returns the first of `values` that is a number above 0. */
export function findFirstPositive(...values: unknown[]): number | undefined {
  return values.find((value): value is number => typeof value === "number" && value > 0);
}
