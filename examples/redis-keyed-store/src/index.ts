import type { KeyedStoreAdapter, Outcome, QualifiedNamespace } from "@oc/keyed-store";
import { CLEAR, COUNT, KEY_NAMES, LIST, PUT, READ, REMOVE } from "./scripts.ts";

/** The part of a connected node-redis client that the adapter uses. */
export interface RedisClient {
  eval(script: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>;
}

type Row = [key: string, json: string, createdAt: string, expiresAt: string | null];

/** Creates a `KeyedStoreAdapter` whose Redis keys start with `prefix`. The caller closes `redis`. */
export function createRedisKeyedAdapter(redis: RedisClient, prefix = "oc"): KeyedStoreAdapter {
  function runScript<Reply>(
    script: string,
    namespace: QualifiedNamespace,
    now: number,
    ...args: unknown[]
  ): Promise<Reply> {
    const keys = KEY_NAMES.map((name) => `${prefix}:{${namespace.pluginId}}:${name}`);
    const name = namespace.id.slice(namespace.pluginId.length + 1);
    return redis.eval(script, { keys, arguments: [name, now, ...args].map(String) }) as Promise<Reply>;
  }

  return {
    async read(namespace, keys, now) {
      return (await runScript<(string | null)[]>(READ, namespace, now(), ...keys)).map((json) => json ?? undefined);
    },

    write(namespace, key, change, getNow, expected = "*") {
      const now = getNow();
      const target = [key, expected ?? ""];
      if (change.kind === "remove") return runScript<Outcome>(REMOVE, namespace, now, ...target);
      const { maxInSpace, maxInPlugin, evict } = change.quota;
      const expiresAt = change.ttlMs ? now + change.ttlMs : "";
      return runScript<Outcome>(PUT, namespace, now, ...target, change.json, expiresAt, maxInSpace, maxInPlugin, evict);
    },

    async list(namespace, now) {
      return (await runScript<Row[]>(LIST, namespace, now())).map(([key, json, createdAt, expiresAt]) => ({
        key,
        json,
        createdAt: Number(createdAt),
        expiresAt: expiresAt === null ? null : Number(expiresAt),
      }));
    },

    count: (namespace, now) => runScript<number>(COUNT, namespace, now()),

    // `CLEAR` does not depend on the time.
    clear: (namespace) => runScript<void>(CLEAR, namespace, 0),
  };
}
