import { getProcessIdentity, isProcessAlive } from "@oc/core";
import { startNode } from "@oc/test-kit";
import { expect, test, vi } from "vitest";

test("a process is alive until it is killed, also before it is reaped", async () => {
  const source =
    'import { getProcessIdentity } from "@oc/core"; console.log(getProcessIdentity()); process.stdin.resume()';
  const { child, output, exited } = startNode(["--input-type=module", "-e", source], { cwd: import.meta.dirname });
  await vi.waitFor(() => expect(output.stdout).toContain("\n"), 20_000);
  const identity = output.stdout.trim();
  expect(isProcessAlive(identity)).toBe(true);
  expect(isProcessAlive(getProcessIdentity())).toBe(true);

  // Node reaps a child on the event loop, so it stays a zombie during this loop.
  child.kill("SIGKILL");
  const deadline = Date.now() + 5000;
  while (isProcessAlive(identity) && Date.now() < deadline);
  expect(isProcessAlive(identity)).toBe(false);
  await exited;
  expect(isProcessAlive(identity)).toBe(false);
});

test("a reused pid is dead, and another machine's process is unknown", () => {
  expect(isProcessAlive(`${getProcessIdentity()}0`)).toBe(false);
  expect(isProcessAlive(`other-${getProcessIdentity()}`)).toBeUndefined();
  expect(isProcessAlive("")).toBeUndefined();
});
