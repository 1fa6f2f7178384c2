/** Concurrent sessions share commits and round trips. Each one buffers about 1 MiB of its transcript. */
const GROUP_SIZE = 16;

/**
 * Calls `run` for a group of `items` at a time, and returns the results in order. After a failure it waits for the rest
 * of that group, and then rejects.
 */
export async function mapInGroups<Item, Result>(
  items: readonly Item[],
  run: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += GROUP_SIZE) {
    const calls = items.slice(start, start + GROUP_SIZE).map(run);
    await Promise.allSettled(calls);
    results.push(...(await Promise.all(calls)));
  }
  return results;
}
