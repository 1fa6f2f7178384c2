import { type Clock, KeyedQueue } from "@oc/core";
import { SandboxError } from "./errors.ts";
import type { ContainerSpec, SandboxAdapter } from "./port.ts";

const IN_USE_WINDOW_MS = 5 * 60_000;

const computeHash = (value: unknown): string =>
  process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(value)).slice(0, 32);

export interface Containers {
  /** Ensures that `owner` has one running container that matches `spec`. */
  ensure(owner: readonly string[], spec: ContainerSpec): Promise<void>;
  idle(): Promise<void>;
}

export function createContainers(engine: SandboxAdapter, clock: Clock): Containers {
  const queue = new KeyedQueue();
  const lastUsedAt = new Map<string, number>();

  async function ensureContainer(name: string, spec: ContainerSpec): Promise<void> {
    const hash = computeHash(spec);
    const existing = await engine.inspect(name);
    if (existing && existing.hash !== hash) {
      if (existing.running && clock.now() - (lastUsedAt.get(name) ?? clock.now()) < IN_USE_WINDOW_MS) {
        const remedy = `Stop it with: docker stop ${name}`;
        throw new SandboxError(
          "SANDBOX_IN_USE",
          `The container ${name} has other settings and may be in use. ${remedy}`,
        );
      }
      await engine.remove(name);
    }
    if (existing?.hash !== hash) {
      await engine.create(name, hash, spec).catch(async (error: unknown) => {
        // Another host may have created the same container concurrently.
        if ((await engine.inspect(name))?.hash !== hash) throw error;
      });
    }
    if (existing?.hash !== hash || !existing.running) await engine.start(name);
    lastUsedAt.set(name, clock.now());
  }

  return {
    ensure(owner, spec) {
      const name = `oc-sandbox-${computeHash(owner)}`;
      return queue.run(name, () => ensureContainer(name, spec));
    },
    idle: () => queue.idle(),
  };
}
