import * as v from "valibot";
import { defineSection, positiveNumber, strings } from "./common.ts";

const scalars = v.record(v.string(), v.union([v.string(), v.number(), v.boolean()]));

export const mcp = defineSection({
  servers: v.record(
    v.string(),
    defineSection({
      enabled: v.boolean(),
      command: v.string(),
      args: strings,
      env: scalars,
      cwd: v.string(),
      url: v.string(),
      transport: v.picklist(["stdio", "streamable-http", "sse"]),
      headers: scalars,
      toolFilter: defineSection({ include: strings, exclude: strings }),
      connectionTimeoutMs: positiveNumber,
      requestTimeoutMs: positiveNumber,
    }),
  ),
});
