import type { Statement, Statements } from "./query.ts";

type Results<Parts> = {
  -readonly [Index in keyof Parts]: Parts[Index] extends Statements<infer Result> ? Result : never;
};

/**
 * Runs `parts` in lockstep, and returns their results. The first statements of all parts share one round trip, then
 * the second ones, and so on. Both engines execute the statements of a round trip in the order of `parts`.
 */
export function* together<const Parts extends readonly Statements<unknown>[]>(
  ...parts: Parts
): Statements<Results<Parts>> {
  const steps = parts.map((part) => part.next());
  for (;;) {
    const statements: Statement[] = [];
    for (const step of steps) if (!step.done) statements.push(...[step.value].flat());
    if (statements.length === 0) return steps.map(({ value }) => value) as Results<Parts>;

    const results = (yield statements) as unknown[];
    for (const [index, { done, value }] of steps.entries()) {
      if (done) continue;
      const result = Array.isArray(value) ? results.splice(0, value.length) : results.shift();
      steps[index] = (parts[index] as Statements<unknown>).next(result);
    }
  }
}
