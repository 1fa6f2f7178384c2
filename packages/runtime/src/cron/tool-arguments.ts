import { isRecord, omitNullish, omitUndefined, parseDuration } from "@oc/core";

type Fields = Record<string, unknown>;

const MAX_DEFAULT_NAME_LENGTH = 60;
const ALIASES = new Map([
  ["atMs", "at"],
  ["every", "everyMs"],
  ["cron", "expr"],
]);
const SCHEDULE_FIELDS = ["at", "everyMs", "anchorMs", "expr", "tz", "staggerMs"];
const PAYLOAD_FIELDS = [
  "message",
  "text",
  "model",
  "fallbacks",
  "thinking",
  "timeoutSeconds",
  "lightContext",
  "toolsAllow",
];
/** The field that identifies each kind. */
const SCHEDULE_KINDS = { at: "at", every: "everyMs", cron: "expr" };
const PAYLOAD_KINDS = { agentTurn: "message", systemEvent: "text" };

/** Renames aliases, and omits the empty strings that models write for absent fields, at every level. */
function normalizeFields(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([, value]) => value !== "" && value !== undefined)
      .map(([key, value]) => [ALIASES.get(key) ?? key, isRecord(value) ? normalizeFields(value) : value]),
  );
}

/** Returns `job` with its fields `keys`, and a `kind` among `kinds`, moved into the object `section`. */
function nestFields(job: Fields, section: string, keys: string[], kinds: object): Fields {
  const { moved = [], retained = [] } = Object.groupBy(Object.entries(job), ([key, value]) =>
    keys.includes(key) || (key === "kind" && Object.hasOwn(kinds, String(value))) ? "moved" : "retained",
  );
  const nested = job[section] ?? {};
  const fields = isRecord(nested) && { ...omitNullish(Object.fromEntries(moved)), ...nested };
  const isEmpty = fields && Object.keys(fields).length === 0;
  return { ...Object.fromEntries(retained), [section]: isEmpty ? undefined : fields || nested };
}

function inferKind(section: unknown, kinds: Record<string, string>): unknown {
  if (!isRecord(section)) return section;
  return { ...section, kind: section.kind ?? Object.entries(kinds).find(([, key]) => section[key] != null)?.[0] };
}

/** Returns the patch in the `cron` tool's arguments, whose fields models also write at the level above their own. */
export function readPatch(args: Fields): Fields {
  const { action, job, patch, id, jobId, includeDisabled, query, limit, offset, runMode, mode, ...flattened } = args;
  const merged = normalizeFields({ ...omitNullish(flattened), ...(job as Fields), ...(patch as Fields) });
  const withSchedule = nestFields(merged, "schedule", SCHEDULE_FIELDS, SCHEDULE_KINDS);
  const fields = nestFields(withSchedule, "payload", PAYLOAD_FIELDS, PAYLOAD_KINDS);
  const schedule = inferKind(fields.schedule, SCHEDULE_KINDS);
  if (isRecord(schedule) && typeof schedule.everyMs === "string")
    schedule.everyMs = parseDuration(schedule.everyMs, "ms") ?? schedule.everyMs;
  return omitUndefined({ ...fields, schedule });
}

/** As `readPatch`, for a new job. Its `name` defaults to the start of its text. */
export function readJob(args: Fields): Fields {
  const job = omitNullish(readPatch(args));
  const payload = inferKind(job.payload, PAYLOAD_KINDS);
  const text = isRecord(payload) && (payload.message ?? payload.text);
  const name = (typeof text === "string" && text.trim().slice(0, MAX_DEFAULT_NAME_LENGTH).toWellFormed()) || "job";
  return { name, ...job, payload };
}
