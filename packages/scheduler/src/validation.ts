import { isRecord, lazy, normalizeAgentId, omitNullish } from "@oc/core";
import * as v from "valibot";
import { createInputError } from "./errors.ts";
import { resolveTime } from "./parse-time.ts";
import type { Job, JobSettings } from "./types.ts";

const MAX_NAME_LENGTH = 4096;
const MAX_TEXT_LENGTH = 1_048_576;
/** 100 years. It keeps every computed time within the range of a `Date`. */
const MAX_DURATION_MS = 3_155_760_000_000;

/** They always have a value, so `null` in a patch means that they are absent from it. */
const REQUIRED_FIELDS = new Set(["name", "enabled", "schedule", "payload", "kind", "message", "text"]);

const defineText = (maxLength: number) =>
  v.pipe(v.string(), v.maxLength(maxLength), v.trim(), v.nonEmpty("it must not be blank"));
const defineInteger = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const name = defineText(MAX_NAME_LENGTH);
const text = defineText(MAX_TEXT_LENGTH);
const names = v.pipe(v.array(name), v.maxLength(1000));

/** Built on first use, so that a host without jobs does not pay for it at start. */
const getSettingsSchema = lazy(() =>
  v.strictObject({
    name,
    description: v.optional(v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH))),
    enabled: v.optional(v.boolean(), true),
    agentId: v.optional(
      v.pipe(
        name,
        v.transform((id: string) => normalizeAgentId(id)),
      ),
    ),
    sessionKey: v.optional(name),
    deleteAfterRun: v.optional(v.boolean()),
    schedule: v.variant("kind", [
      v.strictObject({ kind: v.literal("at"), at: v.union([name, v.number()]), tz: v.optional(name) }),
      v.strictObject({
        kind: v.literal("every"),
        everyMs: defineInteger(1, MAX_DURATION_MS),
        anchorMs: v.optional(defineInteger(0, 2 * MAX_DURATION_MS)),
      }),
      v.strictObject({
        kind: v.literal("cron"),
        expr: name,
        tz: v.optional(name),
        staggerMs: v.optional(defineInteger(0, 2 ** 32)),
      }),
    ]),
    sessionTarget: v.optional(
      v.pipe(
        name,
        v.regex(/^(?:main|isolated|current|session:\S.*)$/s, "it must be main, isolated, current or session:<key>"),
      ),
    ),
    wakeMode: v.optional(v.picklist(["now", "next-heartbeat"]), "now"),
    payload: v.variant("kind", [
      v.strictObject({ kind: v.literal("systemEvent"), text }),
      v.strictObject({
        kind: v.literal("agentTurn"),
        message: text,
        model: v.optional(name),
        fallbacks: v.optional(names),
        thinking: v.optional(name),
        timeoutSeconds: v.optional(v.pipe(v.number(), v.finite(), v.minValue(0))),
        lightContext: v.optional(v.boolean()),
        toolsAllow: v.optional(names),
      }),
    ]),
    delivery: v.optional(
      v.strictObject({
        mode: v.optional(v.picklist(["none", "announce", "webhook"]), "announce"),
        channel: v.optional(name),
        to: v.optional(name),
        accountId: v.optional(name),
        threadId: v.optional(v.union([name, v.pipe(v.number(), v.finite())])),
        bestEffort: v.optional(v.boolean()),
      }),
    ),
  }),
);

/** Returns `input` as `schema` parses it. Throws `CRON_INVALID_INPUT` with the path of the first invalid field. */
export function parseFields<Output>(schema: v.GenericSchema<unknown, Output>, input: unknown): Output {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const problem =
    issue.expected === "never"
      ? "this field is not supported"
      : issue.input === undefined
        ? "this field is required"
        : issue.message;
  throw createInputError(v.getDotPath(issue) ?? "job", problem);
}

/** Omits the `null` fields of a job, and of its `schedule`, `payload` and `delivery`. */
function omitNullFields(input: unknown): unknown {
  if (!isRecord(input)) return input;
  const entries = Object.entries(omitNullish(input));
  return Object.fromEntries(entries.map(([key, value]) => [key, isRecord(value) ? omitNullish(value) : value]));
}

/** Validates a job's fields, and fills in their defaults. A delay in `schedule.at` starts at `now`. */
export function parseSettings(input: unknown, now: number): JobSettings {
  const fields = parseFields(getSettingsSchema(), omitNullFields(input));
  const { schedule, payload, sessionKey } = fields;
  if (schedule.kind === "at") fields.schedule = { kind: "at", at: resolveTime(schedule.at, schedule.tz, now) };
  const isEvent = payload.kind === "systemEvent";
  const sessionTarget = fields.sessionTarget ?? (isEvent ? "main" : sessionKey ? "current" : "isolated");
  if (isEvent !== (sessionTarget === "main"))
    throw createInputError("sessionTarget", "main requires a systemEvent payload, and the others an agentTurn");
  if (fields.deleteAfterRun && schedule.kind !== "at")
    throw createInputError("deleteAfterRun", "it cannot be true for a recurring job");
  const { delivery = isEvent ? undefined : { mode: "announce" } } = fields;
  if (delivery?.mode === "webhook" && !/^https?:$/.test(URL.parse(delivery.to ?? "")?.protocol ?? ""))
    throw createInputError("delivery.to", "a webhook requires an http or https URL");
  if (isEvent && delivery?.mode === "announce")
    throw createInputError("delivery.mode", "announce requires an agentTurn payload");
  const deleteAfterRun = fields.deleteAfterRun ?? (schedule.kind === "at" || undefined);
  return omitNullish({ ...fields, sessionTarget, delivery, deleteAfterRun }) as unknown as JobSettings;
}

function mergeFields(current: object | undefined, patch: unknown): unknown {
  if (patch === undefined) return current;
  if (!isRecord(patch)) return patch;
  const changes = Object.entries(patch).filter(
    ([key, value]) => value !== undefined && (value !== null || !REQUIRED_FIELDS.has(key)),
  );
  return { ...current, ...Object.fromEntries(changes) };
}

/** Returns the validated settings of `job` with `patch` applied. */
export function patchSettings(job: Job, patch: unknown, now: number): JobSettings {
  if (!isRecord(patch)) throw createInputError("patch", "it must be an object");
  const { id, createdAtMs, updatedAtMs, owner, state, ...settings } = job;
  const changesKind = (field: "schedule" | "payload"): boolean =>
    isRecord(patch[field]) && (patch[field].kind ?? job[field].kind) !== job[field].kind;
  // The defaults that depend on a kind are computed again when it changes.
  const current = {
    ...settings,
    ...(changesKind("schedule") && { deleteAfterRun: undefined }),
    ...(changesKind("payload") && { payload: undefined, sessionTarget: undefined }),
    ...(changesKind("payload") && job.delivery?.mode === "announce" && { delivery: undefined }),
  };
  const payload = mergeFields(current.payload, patch.payload);
  const delivery = mergeFields(current.delivery, patch.delivery);
  return parseSettings(mergeFields(current, { ...patch, payload, delivery }), now);
}
