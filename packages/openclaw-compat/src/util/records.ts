import { isRecord } from "@oc/core";

export const asOptionalRecord = (value: unknown): object | undefined => (isRecord(value) ? value : undefined);
export { asOptionalRecord as asObject };
export const asNullableRecord = (value: unknown): object | null => asOptionalRecord(value) ?? null;
export { asNullableRecord as asObjectRecord };
export const asNonArrayRecord = (value: unknown): object => asOptionalRecord(value) ?? {};
export const asNullableObjectRecord = (value: unknown): object | null => (typeof value === "object" ? value : null);
export const asOptionalObjectRecord = (value: unknown): object | undefined =>
  asNullableObjectRecord(value) ?? undefined;
