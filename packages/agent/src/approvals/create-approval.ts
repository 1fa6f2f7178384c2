import { omitUndefined, type Redactor, stripControlCharacters, trimToUndefined } from "@oc/core";
import { DECISIONS } from "./approval-records.ts";
import type { Approval, ApprovalRequirement } from "./types.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 600_000;
const MAX_TITLE_LENGTH = 200;
const MAX_DESCRIPTION_LENGTH = 4000;

/** Identifies the call that needs approval, and the plugin that asks. */
export type ApprovalSubject = Pick<
  Approval["request"],
  "pluginId" | "toolName" | "toolCallId" | "agentId" | "sessionKey"
>;

/** Applies the defaults and limits to a plugin's `requirement`, and redacts its text. Throws if it is malformed. */
export function createApproval(
  { title, description = "", severity, timeoutMs, allowedDecisions }: ApprovalRequirement,
  subject: ApprovalSubject,
  redactor: Redactor,
  now: number,
): Approval {
  if (!trimToUndefined(title) || typeof description !== "string" || !Array.isArray(allowedDecisions ?? []))
    throw new TypeError("title and description must be strings, and allowedDecisions an array");

  function sanitizeText(text: string, maxLength: number): string {
    const redacted = redactor.redactText(stripControlCharacters(text)).trim();
    return (redacted.length > maxLength ? `${redacted.slice(0, maxLength - 1)}…` : redacted).toWellFormed();
  }

  const request = omitUndefined({
    title: sanitizeText(title, MAX_TITLE_LENGTH),
    description: sanitizeText(description, MAX_DESCRIPTION_LENGTH),
    severity: severity === "info" || severity === "critical" ? severity : ("warning" as const),
    ...subject,
    allowedDecisions: allowedDecisions
      ? DECISIONS.filter((decision) => decision === "deny" || allowedDecisions.includes(decision))
      : undefined,
  });
  const requestedMs = typeof timeoutMs === "number" && !Number.isNaN(timeoutMs) ? timeoutMs : DEFAULT_TIMEOUT_MS;
  const expiresAtMs = now + Math.min(Math.max(requestedMs, 0), MAX_TIMEOUT_MS);
  return { id: `plugin:${crypto.randomUUID()}`, request, createdAtMs: now, expiresAtMs };
}
