import { type Observer, omitUndefined } from "@oc/core";
import type { CallOrder } from "./call-order.ts";
import { isPageFull } from "./page-size.ts";
import type { Change, ChangePrecondition, IngressAdapter, NumberedEvent, Page, StoredEvent } from "./port.ts";
import type { QueueIdentity } from "./records.ts";
import type { IngressCounts } from "./types.ts";
import { validateNumber } from "./validation.ts";

const MAX_PAGE_SIZE = 1000;

/** The state of one open queue. */
export interface QueueContext {
  adapter: IngressAdapter;
  identity: QueueIdentity;
  name: string;
  order: CallOrder;
  observer: Observer;
  now(): number;
}

/** Returns `input`, by default the current time. `name` identifies it in the error for a non-finite value. */
export function resolveTimestamp({ now }: QueueContext, name: string, input?: number): number {
  return validateNumber(name, input ?? now());
}

export function toPrecondition({ id, status, token }: StoredEvent): ChangePrecondition {
  return { id, status, token: token ?? undefined };
}

export function createQuarantineChange(at: number): Change {
  return { kind: "fail", at, reason: "corrupt_payload", erases: true };
}

/** Yields pages of rows. The first has `page.limit` rows, and each later one is four times as large, up to 1,000. */
export async function* scanRows({ adapter, name }: QueueContext, page: Page): AsyncGenerator<NumberedEvent[]> {
  let after: NumberedEvent | undefined;
  for (let limit = Math.min(page.limit, MAX_PAGE_SIZE); ; limit = Math.min(limit * 4, MAX_PAGE_SIZE)) {
    const rows = await adapter.list(name, { ...page, limit, after });
    yield rows;
    if (rows.length < limit && !isPageFull(rows)) return;
    after = rows.at(-1);
    // SQLite resolves without yielding, so a long backlog would block the event loop.
    if (limit === MAX_PAGE_SIZE) await new Promise(setImmediate);
  }
}

/** Returns up to `page.limit` records. Rows for which `decode` returns `undefined` are not counted. */
export function listRecords<T>(
  context: QueueContext,
  page: Page,
  decode: (row: StoredEvent) => T | undefined,
): Promise<T[]> {
  return context.order.runExclusive(async () => {
    const records: T[] = [];
    for await (const rows of scanRows(context, page)) {
      for (const row of rows) {
        const record = decode(row);
        if (record !== undefined && records.push(record) === page.limit) return records;
      }
    }
    return records;
  });
}

/** The fallback for an adapter without `count`. */
export async function countByListing(context: QueueContext): Promise<IngressCounts> {
  const listTimes = (status: Page["status"]): Promise<number[]> =>
    listRecords(context, { status, orderBy: "received", limit: Number.MAX_SAFE_INTEGER }, (row) => row.receivedAt);
  const [pending, claimed, failed] = await Promise.all([
    listTimes("pending"),
    listTimes("claimed"),
    listTimes("failed"),
  ]);
  return omitUndefined({
    pending: pending.length,
    claimed: claimed.length,
    failed: failed.length,
    oldestPendingAt: pending[0],
  });
}
