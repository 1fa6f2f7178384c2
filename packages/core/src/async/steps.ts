import { isThenable } from "../values/guards.ts";

/**
 * Logic that serves both a sync and an async API: a generator that passes each call to a port through `yield* wait()`.
 * Run against a port's sync form it returns values; run against the async form it returns promises.
 */
export type Steps<T> = Generator<unknown, T, unknown>;

export type MaybePromise<T> = T | Promise<T>;

/** The methods of `Api`, returning values where it returns promises. */
export type Sync<Api> = {
  [Name in keyof Api]: NonNullable<Api[Name]> extends (...args: infer Args) => Promise<infer Result>
    ? (...args: Args) => Result
    : Api[Name];
};

/** The methods of `Api`, written as steps. */
export type StepsOf<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => Promise<infer Result>
    ? (...args: Args) => Steps<Result>
    : never;
};

/** The `await` of steps. */
export function* wait<T>(value: MaybePromise<T>): Steps<T> {
  return (isThenable(value) ? yield value : value) as T;
}

/** Runs `steps`, awaiting each promise that it yields. It never throws synchronously. */
export function runSteps<T>(steps: Steps<T>): Promise<T> {
  try {
    return resumeSteps(steps, steps.next());
  } catch (error) {
    return Promise.reject(error);
  }
}

async function resumeSteps<T>(steps: Steps<T>, first: IteratorResult<unknown, T>): Promise<T> {
  let step = first;
  while (!step.done) {
    let value: unknown;
    try {
      value = await step.value;
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(value);
  }
  return step.value;
}

/** Runs `steps` synchronously. A `TypeError` is thrown into it if it yields a promise. */
export function runStepsSync<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) step = steps.throw(new TypeError("A synchronous call received a promise from its adapter"));
  return step.value;
}

type AnySteps = (...args: unknown[]) => Steps<unknown>;

function mapMethods(methods: object, run: (steps: Steps<unknown>) => unknown): unknown {
  const entries = Object.entries(methods) as [string, AnySteps][];
  return Object.fromEntries(entries.map(([name, method]) => [name, (...args: unknown[]) => run(method(...args))]));
}

/** Converts `methods` to an async API, whose methods reject and never throw. */
export function asyncApi<Api>(methods: StepsOf<Api>): Api {
  return mapMethods(methods, runSteps) as Api;
}

/** Converts `methods` to a sync API. The port that they call must be synchronous. */
export function syncApi<Api>(methods: StepsOf<Api>): Sync<Api> {
  return mapMethods(methods, runStepsSync) as Sync<Api>;
}
