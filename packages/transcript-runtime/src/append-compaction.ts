import type { LeaseToken } from "@oc/lease";
import type { AppendDeps } from "./append.ts";
import { ChangeBuilder } from "./change-builder.ts";
import { toJson } from "./limits.ts";
import type { Address } from "./port.ts";
import type { CompactionFields } from "./types.ts";
import type { Write } from "./writer.ts";

/** Returns the write of a `compaction` event. Its result is `false` if `firstKeptEntryId` is not on the active branch. */
export function createCompactionWrite(
  { adapter, clock }: Pick<AppendDeps, "adapter" | "clock">,
  address: Address,
  fields: CompactionFields,
  lease: LeaseToken | undefined,
): Write<boolean> {
  return {
    lease,
    async plan(head) {
      const builder = new ChangeBuilder(adapter, address, head);
      if (!(await builder.find(fields.firstKeptEntryId))?.active) return { result: false };
      const timestamp = new Date(clock.now()).toISOString();
      const event = { type: "compaction", id: crypto.randomUUID(), parentId: builder.leafId, timestamp, ...fields };
      await builder.add(event, toJson("event", event));
      return { result: true, change: builder.build(head, clock.now()) };
    },
  };
}
