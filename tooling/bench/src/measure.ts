const WARM_UP_MS = 100;
const MEASURE_MS = 200;
/** Reading the clock after every call would show in a figure of a few microseconds. */
const CLOCK_INTERVAL_MS = 2;

/** Called with 0, 1, 2 and so on. */
type Step = (index: number) => unknown;

/** Microseconds per call of `step`, after a warm-up. A promise is awaited before the next call. */
export async function timeEach(step: Step, { durationMs = MEASURE_MS } = {}): Promise<number> {
  let index = 0;

  async function repeatFor(periodMs: number): Promise<number> {
    const firstIndex = index;
    const startedAt = performance.now();
    let eachMs = Infinity;
    let elapsedMs = 0;
    while (elapsedMs < periodMs) {
      for (let remaining = Math.max(1, CLOCK_INTERVAL_MS / eachMs); remaining >= 1; remaining--) {
        const result = step(index++);
        if (result instanceof Promise) await result;
      }
      elapsedMs = performance.now() - startedAt;
      eachMs = elapsedMs / (index - firstIndex);
    }
    return eachMs * 1000;
  }

  await repeatFor(WARM_UP_MS);
  return repeatFor(durationMs);
}

/** Cheap enough to call inside a timed step. */
export function assertEqual(actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`Wrong result: got ${actual}, expected ${expected}`);
}

export function getMedian(figures: number[]): number {
  const sorted = figures.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}
