// Passes input at each limit of a topic and one unit past it, and prints the outcomes. Its caller limits the heap.
// Usage: node probe-boundaries.ts <topic> <directory>
//
// A file in boundaries/ exports `{ [name]: { limit, code?, attempt(size, directory) } }`. `attempt` resolves to whether
// all of its input took effect. Past `limit` it must reject with `code`, or without a `code` resolve to `false`.
import { mkdtempDisposableSync } from "node:fs";
import { join } from "node:path";

const [topic, parentDirectory] = process.argv.slice(2);
const { default: boundaries } = await import(`./boundaries/${topic}.ts`);

async function measureAttempt(attempt, size) {
  using directory = mkdtempDisposableSync(join(parentDirectory, "attempt-"));
  const before = process.cpuUsage();
  const outcome = await Promise.try(attempt, size, directory.path).catch(
    (error) => error.details?.code ?? error.code ?? error.stack,
  );
  const { user, system } = process.cpuUsage(before);
  return { outcome, cpuMs: Math.round((user + system) / 1000) };
}

const attempts = [];
for (const [name, { limit, code, attempt }] of Object.entries(boundaries)) {
  attempts.push({ name, size: limit, expected: true, ...(await measureAttempt(attempt, limit)) });
  attempts.push({ name, size: limit + 1, expected: code ?? false, ...(await measureAttempt(attempt, limit + 1)) });
}
console.log(JSON.stringify({ attempts, peakMib: Math.round(process.resourceUsage().maxRSS / 1024) }));
