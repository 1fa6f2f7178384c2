import { MAX_EVENTS } from "./limits.ts";
import type { ActiveRange, ActiveRow, Address, TranscriptAdapter } from "./port.ts";
import type { ActiveEventsPage, ActiveEventsRange } from "./types.ts";

/** Implements `activeTail` on the required methods of the port. */
async function scanActiveTail(
  adapter: TranscriptAdapter,
  address: Address,
  { afterSeq, beforeSeq, limit }: ActiveRange,
): Promise<ActiveRow[]> {
  const rows: ActiveRow[] = [];
  let toSeq = Math.min(beforeSeq, (await adapter.head(address))?.length ?? 0) - 1;
  for (; toSeq > afterSeq && rows.length < limit; toSeq -= limit) {
    const fromSeq = Math.max(afterSeq + 1, toSeq - limit + 1);
    const [links, page] = await Promise.all([
      adapter.links(address, fromSeq, toSeq),
      adapter.page(address, { view: "log", afterSeq: fromSeq - 1, limit: toSeq - fromSeq + 1, maxBytes: 2 ** 52 }),
    ]);
    for (const { seq, parentSeq, active } of links.toSorted((a, b) => b.seq - a.seq)) {
      const json = page?.rows[seq - fromSeq]?.json;
      if (active && page && json) rows.push({ seq, parentSeq, json, generation: page.head.generation });
    }
  }
  return rows.slice(0, limit);
}

/** Reads the latest `limit` events of the active branch between the `seq` values `after` and `before`, exclusive. */
export async function readActiveEvents(
  adapter: TranscriptAdapter,
  address: Address,
  { after = -1, before = MAX_EVENTS, limit, prefersOutline }: ActiveEventsRange,
): Promise<ActiveEventsPage> {
  const range = { afterSeq: after, beforeSeq: before, limit, prefersOutline };
  const rows = await (adapter.activeTail?.(address, range) ?? scanActiveTail(adapter, address, range));
  return {
    generation: rows[0]?.generation,
    previousSeq: rows.at(-1)?.parentSeq ?? undefined,
    events: rows.reverse().map(({ seq, json, isOutline }) => ({
      seq,
      event: JSON.parse(json),
      jsonLength: json.length,
      isOutline: Boolean(isOutline),
    })),
  };
}
