import { extractText, isRecord, trimToUndefined, type Usage } from "@oc/core";
import { toContentBlocks } from "../../messages/content-blocks.ts";
import type { CliConfig } from "../plugin-types.ts";

const SESSION_FIELDS = ["session_id", "sessionId", "conversation_id", "conversationId", "thread_id"];

type OutputRecord = Record<string, unknown>;

export interface CliOutput {
  text: string;
  sessionId?: string;
  usage?: Partial<Usage>;
  /** An error that the executable reported in its output, possibly with exit code 0. */
  error?: string;
}

/** Returns no records for invalid JSON, because executables print warnings between their records. */
function parseRecords(json: string): OutputRecord[] {
  try {
    const value: unknown = JSON.parse(json);
    return (Array.isArray(value) ? value : [value]).filter(isRecord);
  } catch {
    return [];
  }
}

/** Returns the assistant text of `record`, at any nesting depth. */
function extractReplyText(record: OutputRecord): string {
  const isOtherRole = /user|system|reasoning|tool|error/.test(`${record.type} ${record.role}`);
  const body = record.result ?? record.response ?? record.text ?? record.content ?? record.message ?? record.item;
  if (isOtherRole) return "";
  return isRecord(body) ? extractReplyText(body) : extractText(toContentBlocks(body));
}

function extractError(record: OutputRecord | undefined): string | undefined {
  if (!record || !(record.is_error === true || record.type === "error" || record.error)) return undefined;
  const { error, message, result } = record;
  return (
    [isRecord(error) ? error.message : error, message, result].map(trimToUndefined).find(Boolean) ??
    "the output reports an error without a message"
  );
}

function extractUsage(usage: unknown): Partial<Usage> | undefined {
  if (!isRecord(usage)) return undefined;
  const readCount = (field: string): number => Number(usage[field]) || 0;
  return {
    input: readCount("input_tokens"),
    output: readCount("output_tokens"),
    cacheRead: readCount("cache_read_input_tokens"),
    cacheWrite: readCount("cache_creation_input_tokens"),
  };
}

/** Extracts the reply, session id, usage and error from a CLI backend's `stdout`. */
export function parseOutput(
  stdout: string,
  format: CliConfig["output"] = "text",
  sessionFields: readonly string[] = SESSION_FIELDS,
): CliOutput {
  if (format === "text") return { text: stdout.trim() };
  const documentRecords = format === "json" ? parseRecords(stdout) : [];
  const records = documentRecords.length > 0 ? documentRecords : stdout.split("\n").flatMap(parseRecords);
  const extractSessionId = (record: OutputRecord): string | undefined =>
    sessionFields.map((field) => trimToUndefined(record[field])).findLast(Boolean);
  const text = records.reduce(
    (accumulated, record) =>
      record.delta === true ? accumulated + extractReplyText(record) : extractReplyText(record) || accumulated,
    "",
  );
  return {
    text: text.trim(),
    sessionId: extractSessionId(records.findLast(extractSessionId) ?? {}),
    usage: extractUsage(records.findLast(({ usage }) => usage)?.usage),
    error: extractError(records.at(-1)),
  };
}
