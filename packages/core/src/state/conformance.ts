import type { MaybePromise } from "../async/steps.ts";

/** The options of a port's conformance suite. */
export interface ConformanceOptions<Adapter> {
  /** The `test` function of any runner. */
  test(name: string, run: () => Promise<void>): unknown;
  /** Creates an adapter on empty storage, once for each test. */
  createAdapter(): MaybePromise<Adapter>;
  /** Cleans up after each test. */
  closeAdapter?(adapter: Adapter): unknown;
}

/** Registers each of `cases` as a test with a new adapter and fixture. */
export function defineConformance<Adapter, Fixture>(
  { test, createAdapter, closeAdapter }: ConformanceOptions<Adapter>,
  cases: Record<string, (fixture: Fixture) => Promise<void>>,
  createFixture: (adapter: Adapter) => Fixture,
): void {
  for (const [name, run] of Object.entries(cases)) {
    test(name, async () => {
      const adapter = await createAdapter();
      try {
        await run(createFixture(adapter));
      } finally {
        await closeAdapter?.(adapter);
      }
    });
  }
}
