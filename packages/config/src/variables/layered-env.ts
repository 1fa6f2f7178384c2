import { type Env, getOwnProperty } from "@oc/core";

/** An environment, and the variables that the config's sources add to it. */
export interface LayeredEnv {
  /** A live view of both layers. A non-empty variable of the base takes precedence. */
  env: Env;
  /** Returns the base, without the variables that `setSupplied` has written to it. */
  getInherited(): Env;
  setSupplied(variables: Env): void;
}

/** With `writesToBase`, `setSupplied` also assigns the variables to `base`, and deletes those that are gone. */
export function createLayeredEnv(base: Env, writesToBase: boolean): LayeredEnv {
  let supplied: Env = {};
  const isWritten = (name: string): boolean =>
    writesToBase && Object.hasOwn(supplied, name) && base[name] === supplied[name];
  const getValue = (name: string): string | undefined => base[name] || (getOwnProperty(supplied, name) ?? base[name]);
  const hasName = (name: string | symbol): boolean => Object.hasOwn(base, name) || Object.hasOwn(supplied, name);

  return {
    // A copy would miss later changes of `process.env`, and services spread the object, which skips a prototype.
    env: new Proxy<Env>(
      {},
      {
        get: (_, name) => (typeof name === "string" ? getValue(name) : undefined),
        has: (_, name) => hasName(name),
        ownKeys: () => Object.keys({ ...base, ...supplied }),
        getOwnPropertyDescriptor: (_, name) =>
          hasName(name) ? { value: getValue(String(name)), enumerable: true, configurable: true } : undefined,
      },
    ),
    getInherited: () => Object.fromEntries(Object.entries(base).filter(([name]) => !isWritten(name))),
    setSupplied(variables) {
      for (const name of Object.keys(supplied).filter(isWritten)) Reflect.deleteProperty(base, name);
      supplied = variables;
      if (writesToBase) Object.assign(base, variables);
    },
  };
}
