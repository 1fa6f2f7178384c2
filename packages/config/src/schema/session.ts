import * as v from "valibot";
import { sessionRouting } from "./channels.ts";
import { defineSection } from "./common.ts";

const duration = v.pipe(
  v.string(),
  v.regex(/^-?\d+(?:\.\d+)? ?(?:ms|[smhdw])?$/i, 'a duration such as "30d" or "12h"'),
);

const byteSize = v.pipe(v.string(), v.regex(/^\d+(?:\.\d+)? ?[kmgt]?b?$/i, 'a size such as "500mb"'));

export const session = defineSection({
  store: v.string(),
  scope: v.picklist(["per-sender", "global"]),
  ...sessionRouting,
  maintenance: defineSection({
    mode: v.picklist(["enforce", "warn"]),
    pruneAfter: v.union([v.number(), duration]),
    maxEntries: v.number(),
    preserveRecent: v.union([v.number(), duration, v.literal(false)]),
    resetArchiveRetention: v.union([v.number(), duration, v.literal(false)]),
    maxDiskBytes: v.union([v.number(), byteSize, v.literal(false)]),
    highWaterBytes: v.union([v.number(), byteSize]),
  }),
});
