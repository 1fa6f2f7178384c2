import * as v from "valibot";
import { groupChat, humanDelay } from "./channels.ts";
import { defineSection, duration, positiveNumber, strings } from "./common.ts";
import { mediaDefaults, tts } from "./media.ts";
import { agentModelSettings, modelParams, modelSettings } from "./models.ts";
import { agentSandbox, sandbox } from "./sandbox.ts";
import { agentTools } from "./tools.ts";

const model = v.union([v.string(), defineSection({ primary: v.string(), fallbacks: strings })]);

const positiveInteger = v.pipe(v.number(), v.integer(), v.minValue(1));
const charLimit = v.pipe(v.number(), v.integer(), v.minValue(0));
const timeOfDay = v.pipe(v.string(), v.regex(/^(?:(?:[01]?\d|2[0-3]):[0-5]\d|24:00)$/, 'a time such as "08:30"'));

const heartbeatKeys = {
  every: duration,
  prompt: v.string(),
  model: v.string(),
  session: v.string(),
  isolatedSession: v.boolean(),
  lightContext: v.boolean(),
  ackMaxChars: charLimit,
  target: v.string(),
  to: v.union([v.string(), v.number()]),
  accountId: v.string(),
  directPolicy: v.picklist(["allow", "block"]),
  timeoutSeconds: positiveNumber,
  activeHours: defineSection({ start: timeOfDay, end: timeOfDay, timezone: v.string() }),
};

const subagentKeys = { model, thinking: v.string(), runTimeoutSeconds: v.pipe(v.number(), v.minValue(0)) };

const compaction = defineSection({
  enabled: v.boolean(),
  keepRecentTokens: v.pipe(v.number(), v.minValue(0)),
  model: v.string(),
  thinkingLevel: v.string(),
  timeoutSeconds: positiveNumber,
  provider: v.string(),
  notifyUser: v.boolean(),
});

const contextPruning = defineSection({
  mode: v.picklist(["off", "cache-ttl"]),
  ttl: duration,
  tools: defineSection({ allow: strings, deny: strings }),
  hardClear: defineSection({ enabled: v.boolean(), placeholder: v.string() }),
});

const contextInjection = v.picklist(["always", "continuation-skip", "never"]);
const modelPolicy = defineSection({ allow: strings });

/** The keys of `agents.defaults` that an agent's own value replaces. */
const inheritedKeys = {
  contextTokens: positiveNumber,
  bootstrapMaxChars: charLimit,
  bootstrapTotalMaxChars: charLimit,
  verboseDefault: v.picklist(["off", "on", "full"]),
  typingMode: v.picklist(["never", "instant", "thinking", "message"]),
};

export type InheritedKey = keyof typeof inheritedKeys;

const agentKeys = {
  ...inheritedKeys,
  default: v.boolean(),
  name: v.string(),
  workspace: v.string(),
  agentDir: v.string(),
  identity: defineSection({ name: v.string(), theme: v.string(), emoji: v.string(), avatar: v.string() }),
  heartbeat: defineSection(heartbeatKeys),
  subagents: defineSection(subagentKeys),
  model,
  models: agentModelSettings,
  params: modelParams,
  skillsLimits: defineSection({ maxSkillsPromptChars: charLimit }),
  modelPolicy,
  contextInjection,
  skills: strings,
  thinkingDefault: v.string(),
  sandbox: agentSandbox,
  tools: agentTools,
  tts,
  groupChat,
  humanDelay,
};

const listedAgent = defineSection({ id: v.string(), ...agentKeys });

export const agents = defineSection({
  defaults: defineSection({
    workspace: v.string(),
    model,
    modelPolicy,
    contextInjection,
    ...inheritedKeys,
    compaction,
    contextPruning,
    skipBootstrap: v.boolean(),
    skipOptionalBootstrapFiles: strings,
    imageMaxDimensionPx: positiveInteger,
    blockStreamingDefault: v.picklist(["on", "off"]),
    systemAgent: defineSection({ agentId: v.string() }),
    params: modelParams,
    skills: strings,
    userTimezone: v.string(),
    envelopeTimezone: v.string(),
    envelopeTimestamp: v.picklist(["on", "off"]),
    envelopeElapsed: v.picklist(["on", "off"]),
    humanDelay,
    models: modelSettings,
    ...mediaDefaults,
    thinkingDefault: v.string(),
    sandbox,
    timeoutSeconds: v.pipe(v.number(), v.minValue(0)),
    maxConcurrent: positiveInteger,
    heartbeat: defineSection({ ...heartbeatKeys, agentId: v.string() }),
    subagents: defineSection({ ...subagentKeys, maxSpawnDepth: positiveNumber, maxConcurrent: positiveInteger }),
  }),
  entries: v.record(v.string(), defineSection(agentKeys)),
  list: v.array(listedAgent),
});

export type AgentConfig = v.InferOutput<typeof listedAgent>;
