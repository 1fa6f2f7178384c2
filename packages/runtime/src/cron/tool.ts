import type { Tool, ToolContext, ToolSource } from "@oc/agent";
import { isRecord, omitUndefined, parseSessionKey } from "@oc/core";
import { createInputError, type Job } from "@oc/scheduler";
import { normalizeToolName } from "@oc/tool-policy";
import { type CronAction, createCronMethods, type JobAccess, type MethodsDeps } from "./methods.ts";
import { resolveJobSession } from "./run-job.ts";
import { readJob, readPatch } from "./tool-arguments.ts";

const ACTIONS: readonly CronAction[] = ["status", "list", "get", "add", "update", "remove", "run", "runs", "wake"];
const ACTIONS_IN_CRON_RUN: readonly CronAction[] = ["status", "list", "get", "runs", "remove"];

const DESCRIPTION = `Manages scheduled jobs, such as reminders and recurring reports. A job is { name, schedule, payload, sessionTarget?, delivery?, enabled? }.
schedule: { kind: "at", at: a delay such as "+20m" or an ISO 8601 time, tz?: IANA zone of a time without an offset, default UTC } | { kind: "every", everyMs } | { kind: "cron", expr, tz?: IANA zone }.
payload: { kind: "agentTurn", message } runs a turn and sends its reply to this chat; { kind: "systemEvent", text } notifies the main session.
sessionTarget: "current" (default; sees recent messages), "isolated", or "session:<key>". delivery: { mode: "announce" | "none", channel?, to? }.`;

const defineProperty = (type: string, description: string): object => ({ type, description });

const PARAMETERS = {
  type: "object",
  required: ["action"],
  properties: {
    action: { type: "string", enum: ACTIONS },
    job: { ...defineProperty("object", "For add"), additionalProperties: true },
    jobId: defineProperty("string", "For get, update, remove, run and runs"),
    patch: { ...defineProperty("object", "For update: the fields to change"), additionalProperties: true },
    includeDisabled: defineProperty("boolean", "For list"),
    query: defineProperty("string", "For list: text in the name or description"),
    offset: defineProperty("integer", "For list and runs: the nextOffset of the previous page"),
    runMode: { type: "string", enum: ["due", "force"], description: "For run. Default due" },
    text: defineProperty("string", "For wake"),
    mode: { type: "string", enum: ["now", "next-heartbeat"], description: "For wake" },
  },
};

interface ToolArguments extends Record<string, unknown> {
  action: CronAction;
}

/** A system event is handled by a heartbeat, to which the calling turn's tool restrictions do not apply. */
function assertCanQueueSystemEvent(context: ToolContext, field: string): void {
  if (context.hasFewerToolsThanMain?.() !== false)
    throw createInputError(field, "a turn with restricted tools cannot queue a system event; add an agentTurn job");
}

/** A job receives the limits of the calling turn, and with `setsDelivery` its route. */
function createAccess({ config }: MethodsDeps, context: ToolContext, setsDelivery: boolean): JobAccess {
  const { agentId, jobId, deliveryContext: route } = context;
  function belongsToAgent(job: Job): boolean {
    const session = resolveJobSession(config, job);
    const keys = [session.sessionKey, job.sessionKey ?? ""];
    const isOwnKey = (key: string): boolean => (parseSessionKey(key.toLowerCase())?.agentId ?? agentId) === agentId;
    return session.agentId === agentId && keys.every(isOwnKey);
  }
  return {
    isVisible: (job) => (jobId ? job.id === jobId : belongsToAgent(job)),
    prepare(job) {
      const { payload, delivery } = job;
      if (!belongsToAgent(job)) throw createInputError("agentId", "a job cannot use another agent or its sessions");
      // A webhook would send `cron.webhookToken` to a URL that the model chose.
      if (delivery?.mode === "webhook") throw createInputError("delivery.mode", "only an operator can use a webhook");
      if (payload.kind !== "agentTurn") return assertCanQueueSystemEvent(context, "payload.kind");
      const available = (context.listToolNames?.() ?? []).map(normalizeToolName);
      payload.toolsAllow =
        payload.toolsAllow?.filter((name) => available.includes(normalizeToolName(name))) ?? available;
      const usesCallingChat =
        delivery?.mode === "announce" && !delivery.to && [undefined, "last", route?.channel].includes(delivery.channel);
      if (setsDelivery && usesCallingChat && route?.to) job.delivery = { ...delivery, ...omitUndefined(route) };
    },
  };
}

function getParams({ agentId, sessionKey }: ToolContext, args: ToolArguments): Record<string, unknown> {
  const id = args.jobId || args.id;
  switch (args.action) {
    case "add":
      return { agentId, sessionKey, ...readJob(args) };
    case "update": {
      const patch = readPatch(args);
      if (Object.keys(patch).length === 0) throw createInputError("patch", "this field is required");
      return { id, patch };
    }
    case "run":
      return { id, mode: args.runMode ?? "due" };
    case "wake":
      return { text: args.text, mode: args.mode ?? "next-heartbeat", agentId, sessionKey };
    default:
      return { ...args, id };
  }
}

/**
 * Offers the `cron` tool to each run, unless it may read the messages of a sender who is not known to be an owner. A
 * scheduled run is exempt, because it can only read and remove its own job.
 */
export function createCronToolSource(deps: MethodsDeps): ToolSource {
  return (context) => {
    if (!(context.senderIsOwner ?? (context.jobId || !context.hasSender))) return [];
    const tool: Tool<ToolArguments> = {
      name: "cron",
      description: DESCRIPTION,
      parameters: PARAMETERS,
      async execute(_, args) {
        if (context.jobId && !ACTIONS_IN_CRON_RUN.includes(args.action))
          throw createInputError("action", "a scheduled run can only read or remove its own job");
        if (args.action === "wake") assertCanQueueSystemEvent(context, "action");
        const params = getParams(context, args);
        const setsDelivery = !isRecord(params.patch) || "delivery" in params.patch;
        const result = await createCronMethods(deps, createAccess(deps, context, setsDelivery))[args.action](params);
        return { content: [{ type: "text", text: JSON.stringify(result) }] };
      },
    };
    return [tool];
  };
}
