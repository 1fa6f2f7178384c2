import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";

/** A broken adapter may make a case wait forever. It has failed this long after a correct adapter has passed. */
const EXTRA_TIME_MS = 3000;

type Suite<Adapter> = (options: {
  test(name: string, run: () => Promise<void>): unknown;
  createAdapter(): Adapter;
}) => void;

/** Declares a test for each of `faults`: `suite` must fail the adapter whose members that function overrides. */
export function testBrokenAdapters<Adapter>(
  suite: Suite<Adapter>,
  createAdapter: () => Adapter,
  faults: Record<string, (adapter: Adapter) => Partial<Adapter>>,
): void {
  function runSuite(createOverrides?: (adapter: Adapter) => Partial<Adapter>): Promise<unknown> {
    const cases: (() => Promise<void>)[] = [];
    suite({
      test: (_, run) => cases.push(run),
      createAdapter() {
        const adapter = createAdapter();
        return { ...adapter, ...createOverrides?.(adapter) };
      },
    });
    return Promise.all(cases.map((run) => run()));
  }

  test.each(Object.entries(faults))("the suite fails an adapter that %s", async (_, createOverrides) => {
    const outcome = runSuite(createOverrides).then(
      () => "passed",
      () => "failed",
    );
    // Only a slow run needs the comparison, which keeps a busy machine from counting as a failure.
    if (!(await Promise.race([outcome, sleep(500)]))) await runSuite();
    expect(await Promise.race([outcome, sleep(EXTRA_TIME_MS, "failed", { ref: false })])).toBe("failed");
  });
}
