import * as v from "valibot";
import { defineSection, strings } from "./common.ts";
import { mediaTools } from "./media.ts";

const lists = { allow: strings, alsoAllow: strings, deny: strings };
const toolLists = defineSection(lists);
const profile = v.picklist(["minimal", "coding", "messaging", "full"]);
const toolsBySender = v.record(v.string(), toolLists);

/** The keys that are read both at the top level and in each agent. */
const sharedKeys = {
  ...lists,
  profile,
  byProvider: v.record(v.string(), defineSection({ ...lists, profile })),
  toolsBySender,
  sandbox: defineSection({ tools: toolLists }),
  timeoutSeconds: v.pipe(v.number(), v.minValue(0)),
  loopDetection: defineSection({ enabled: v.boolean() }),
  elevated: defineSection({ enabled: v.boolean() }),
  exec: defineSection({ host: v.string(), security: v.string(), mode: v.string(), ask: v.string() }),
  fs: defineSection({ workspaceOnly: v.boolean() }),
};

export const agentTools = defineSection(sharedKeys);

export const tools = defineSection({
  ...sharedKeys,
  ...mediaTools,
  subagents: defineSection({ tools: toolLists }),
  sessions: defineSection({ visibility: v.picklist(["self", "tree", "agent", "all"]) }),
});

/** The tool keys of a group or a direct chat, in a channel's section. They are validated when a turn reads them. */
export const toolScope = defineSection({ tools: toolLists, toolsBySender });

export type ToolScope = v.InferOutput<typeof toolScope>;
