import { createRequire } from "node:module";
import { errorCode, lazy } from "@oc/core";
import type { createMediaServices } from "./media-services.ts";

const require = createRequire(import.meta.url);
const INSPECT = Symbol.for("nodejs.util.inspect.custom");
const TRAPS = [
  "set",
  "has",
  "ownKeys",
  "getOwnPropertyDescriptor",
  "defineProperty",
  "deleteProperty",
  "preventExtensions",
] as const;

type LazyModules = typeof import("./lazy-modules.ts") & {
  "#media-services": { createMediaServices: typeof createMediaServices };
};

interface Closable {
  close(): Promise<void>;
}

/** Imports synchronously, because the first use of a service may be a synchronous call. */
export function loadModule<Specifier extends keyof LazyModules>(specifier: Specifier): LazyModules[Specifier] {
  try {
    return require(specifier);
  } catch (error) {
    if (errorCode(error) !== "ERR_REQUIRE_ESM_RACE_CONDITION") throw error;
    // Node cannot require a module whose `import()` is pending, but it can require another module that imports it.
    return require("#lazy-modules")[specifier];
  }
}

/**
 * Returns a proxy of `target` that adds the properties of `create()` to it on first use. The properties that `target`
 * already has take precedence, and reading one does not call `create`.
 */
export function createLazyObject<Value extends object>(create: () => Value, target: Partial<Value> = {}): Value {
  const overriddenKeys = new Set<PropertyKey>(Object.keys(target));
  const initialize = lazy(() => {
    Object.assign(target, create(), { ...target });
    Reflect.deleteProperty(target, INSPECT);
    return target;
  });
  // `util.inspect` reads the target without calling a trap.
  Object.defineProperty(target, INSPECT, { value: initialize, configurable: true });
  const handlers = TRAPS.map((trap) => [
    trap,
    (_target: object, ...args: unknown[]) => Reflect.apply(Reflect[trap], undefined, [initialize(), ...args]),
  ]);
  return new Proxy(target, {
    ...Object.fromEntries(handlers),
    get: (_target, key) => Reflect.get(overriddenKeys.has(key) ? target : initialize(), key),
  }) as Value;
}

/**
 * Returns a service that is created on first use. `close` does not create it, and neither do the members that
 * `createOverrides` returns, which may call `peek` for the service if it exists.
 */
export function createLazyService<Service extends Closable>(
  create: () => Service,
  createOverrides?: (peek: () => Service | undefined, load: () => Service) => Partial<Service>,
): Service {
  let service: Service | undefined;
  let isClosed = false;

  function loadService(): Service {
    if (service) return service;
    service = create();
    if (isClosed) void service.close();
    return service;
  }

  async function close(): Promise<void> {
    isClosed = true;
    await service?.close();
  }

  return createLazyObject(loadService, { ...createOverrides?.(() => service, loadService), close } as Partial<Service>);
}
