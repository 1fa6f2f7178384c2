import { OcError } from "@oc/core";

export type AgentErrorCode =
  | "AGENT_INVALID_INPUT"
  | "AGENT_MODEL_REJECTED"
  | "AGENT_ABORTED"
  | "AGENT_CLOSED"
  | "AGENT_TARGET_MISMATCH"
  | "AGENT_SESSION_BUSY"
  | "AGENT_NOTHING_TO_RESUME"
  | "AGENT_RUN_BLOCKED"
  | "AGENT_TOO_MANY_CALLS"
  | "AGENT_TOOL_LOOP"
  | "AGENT_REGISTRATION_INVALID"
  | "AGENT_HARNESS_UNAVAILABLE"
  | "AGENT_HARNESS_FAILED"
  | "AGENT_CLI_FAILED"
  | "AGENT_TOOL_POLICY_UNSUPPORTED"
  | "APPROVAL_NOT_FOUND"
  | "APPROVAL_ALREADY_RESOLVED"
  | "APPROVAL_DECISION_INVALID"
  | "CONVERSATION_ACCESS_DENIED"
  | "TOOL_INVALID"
  | "TOOL_NAME_TAKEN"
  | "TOOL_NOT_OWNED"
  | "TOOL_TIMEOUT"
  | "HOOK_UNKNOWN"
  | "HOOK_DENIED";

/** An error from `@oc/agent`. Test `code`. */
export class AgentError extends OcError<AgentErrorCode> {
  override name = "AgentError";
}

/** Creates the error for a run that never started. Callers test `name === "AbortError"`, whatever the abort reason. */
export function createAbortError(cause: unknown): AgentError {
  const error = new AgentError("AGENT_ABORTED", "The run was aborted before it started", { cause });
  return Object.assign(error, { name: "AbortError" });
}

/** Returns `value`, or throws `AGENT_INVALID_INPUT` naming the parameter `name`. */
export function requireNonEmptyString(name: string, value: unknown): string {
  if (typeof value === "string" && value.trim()) return value;
  throw new AgentError("AGENT_INVALID_INPUT", `${name} must be a non-empty string`);
}

export function createRegistrationError(message: string): AgentError {
  return new AgentError("AGENT_REGISTRATION_INVALID", message);
}
