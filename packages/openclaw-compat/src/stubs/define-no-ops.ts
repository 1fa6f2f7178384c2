import { OcError } from "@oc/core";

/** Assigns `noOp` to each name in `names`, a whitespace-separated list. */
export function defineNoOps(noOp: unknown, names: string): Record<string, unknown> {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, noOp]),
  );
}

export const returnNothing = (): undefined => undefined;
export const returnArgument = <Value>(value: Value): Value => value;
export const returnNull = (): null => null;
export const returnFalse = (): false => false;
export const returnEmptyText = (): string => "";
export const returnEmptyList = (): never[] => [];
export const returnEmptyObject = (): object => ({});

/** Returns a function that throws `PLUGIN_SDK_UNSUPPORTED`, for an action whose caller must not assume that it succeeded. */
export const createRejection = (feature: string) => (): never => {
  throw new OcError("PLUGIN_SDK_UNSUPPORTED", `This host does not support ${feature}`);
};

/** Returns the asynchronous form of `noOp`, for a caller that uses `then` or `catch`. */
export const toAsync =
  <Args extends unknown[]>(noOp: (...args: Args) => unknown) =>
  async (...args: Args): Promise<unknown> =>
    noOp(...args);
