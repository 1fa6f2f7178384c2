import type { StoredEvent } from "./port.ts";

/** A statement that lists or claims rows ends with the row that reaches this size, which bounds its event loop stall. */
export const MAX_PAGE_BYTES: number = 512 * 1024;

/** Returns the UTF-8 size of the row's payload and metadata. */
export function getContentBytes({ payload, metadata }: StoredEvent): number {
  return Buffer.byteLength(payload ?? "") + Buffer.byteLength(metadata ?? "");
}

/** Whether `rows` have reached `MAX_PAGE_BYTES`, so that their statement may have omitted further rows. */
export function isPageFull(rows: readonly StoredEvent[]): boolean {
  return rows.reduce((total, row) => total + getContentBytes(row), 0) >= MAX_PAGE_BYTES;
}
