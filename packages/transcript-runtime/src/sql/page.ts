import type { Address, Link, Page, PageRequest, PageRow } from "../port.ts";
import * as events from "./events.ts";
import * as heads from "./heads.ts";
import { schema } from "./schema.ts";

const FIRST_CHUNK_SIZE = 256;

export function toLink<Row extends events.Flags>(
  row: Row,
): Omit<Row, keyof events.Flags> & Pick<Link, keyof events.Flags> {
  return { ...row, isNode: row.isNode === 1, active: row.active === 1 };
}

/** Reads a page in growing chunks, so that a page that `maxBytes` truncates does not read `limit` rows. */
export const readPage = schema.snapshot(function* (address: Address, { view, afterSeq, limit, maxBytes }: PageRequest) {
  const head = yield* heads.find.first(address);
  if (!head) return undefined;
  const anchor =
    afterSeq < 0 ? undefined : yield* events.listLinks.first(events.getSlotRange(head.id, afterSeq, afterSeq));
  const startBytes = (view === "log" ? anchor?.logBytes : anchor?.branchBytes) ?? 0;
  const maxTotal = startBytes + maxBytes;
  const result: Page = { head, anchor: anchor && toLink(anchor), rows: [], bytes: 0, nextBytes: undefined };

  for (const { rows } = result; ;) {
    const chunkSize = Math.min(FIRST_CHUNK_SIZE + rows.length, limit + 1 - rows.length);
    const lastSeq = view === "log" ? afterSeq + rows.length : (rows.at(-1)?.seq ?? afterSeq);
    const chunk =
      view === "log"
        ? yield* events.readLogChunk.all({
            ...events.getSlotRange(head.id, lastSeq + 1, lastSeq + chunkSize),
            maxTotal,
          })
        : yield* events.readBranchChunk.all({ transcriptId: head.id, afterSeq: lastSeq, limit: chunkSize, maxTotal });
    for (const row of chunk) {
      if (row.json === null || rows.length === limit) {
        result.nextBytes = row.total - startBytes - result.bytes;
        return result;
      }
      rows.push(row as typeof row & PageRow);
      result.bytes = row.total - startBytes;
    }
    if (chunk.length < chunkSize) return result;
  }
});
