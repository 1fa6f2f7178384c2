import * as v from "valibot";
import { defineSection, strings } from "./common.ts";
import { overridePolicy } from "./models.ts";

export const plugins = defineSection({
  enabled: v.boolean(),
  allow: strings,
  deny: strings,
  load: defineSection({ paths: strings }),
  slots: defineSection({ memory: v.string(), contextEngine: v.string() }),
  entries: v.record(
    v.string(),
    defineSection({
      enabled: v.boolean(),
      trusted: v.boolean(),
      hooks: defineSection({ allowConversationAccess: v.boolean(), allowPromptInjection: v.boolean() }),
      llm: defineSection({ ...overridePolicy, allowAgentIdOverride: v.boolean(), allowedCompletionModels: strings }),
      subagent: defineSection(overridePolicy),
      config: v.record(v.string(), v.unknown()),
    }),
  ),
});
