import * as v from "valibot";
import { agents } from "./agents.ts";
import { auth } from "./auth.ts";
import { messaging } from "./channels.ts";
import { defineSection, duration, positiveNumber } from "./common.ts";
import { diagnostics } from "./diagnostics.ts";
import { env } from "./env.ts";
import { gateway } from "./gateway.ts";
import { logging } from "./logging.ts";
import { mcp } from "./mcp.ts";
import { tts } from "./media.ts";
import { models } from "./models.ts";
import { plugins } from "./plugins.ts";
import { secrets } from "./secrets.ts";
import { session } from "./session.ts";
import { skills } from "./skills.ts";
import { tools } from "./tools.ts";

export const configSchema = defineSection({
  agents,
  ...messaging,
  auth,
  cron: defineSection({
    enabled: v.boolean(),
    sessionRetention: v.union([v.literal(false), duration]),
    skipMissedJobs: v.boolean(),
    webhookToken: v.string(),
  }),
  diagnostics,
  env,
  gateway,
  hooks: defineSection({ internal: defineSection({ enabled: v.boolean() }) }),
  logging,
  mcp,
  memory: defineSection({ citations: v.picklist(["auto", "on", "off"]) }),
  models,
  plugins,
  secrets,
  session,
  skills,
  tools,
  tts,
  attachments: defineSection({ ttlHours: positiveNumber }),
  media: defineSection({ ttlHours: positiveNumber }),
  tasks: defineSection({ retention: duration }),
  storage: defineSection({ url: v.string(), synchronous: v.picklist(["normal", "full"]) }),
});

export type Config = v.InferOutput<typeof configSchema>;
