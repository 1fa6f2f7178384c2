import { isRecord } from "@oc/core";

export interface SecretRef {
  source: "env" | "file" | "exec" | "store";
  /** A key of `secrets.providers`. `default` is the environment. */
  provider: string;
  id: string;
}

/** Whether `value` is exactly `{ source, provider, id }` with a known `source`. */
export function isSecretRef(value: unknown): value is SecretRef {
  return (
    isRecord(value) &&
    (value.source === "env" || value.source === "file" || value.source === "exec" || value.source === "store") &&
    typeof value.provider === "string" &&
    typeof value.id === "string" &&
    Object.keys(value).length === 3
  );
}

/** Returns `value` as a reference if it is one, including the short forms `"${NAME}"`, `"$NAME"` and `"secretref-env:NAME"`. */
export function toSecretRef(value: unknown): SecretRef | undefined {
  if (typeof value !== "string") return isSecretRef(value) ? value : undefined;
  const [, braced, bare] = /^(?:\$\{([A-Z_][A-Z0-9_]*)\}|(?:\$|secretref-env:)([A-Z_][A-Z0-9_]*))$/.exec(value) ?? [];
  const id = braced ?? bare;
  return id ? { source: "env", provider: "default", id } : undefined;
}

export const describeSecretRef = ({ source, provider, id }: SecretRef): string => `${source}:${provider}:${id}`;
