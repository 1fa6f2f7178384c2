import { getErrorMessage, isRecord, type Redactor, redactValue } from "@oc/core";

const LOG_VALUE_LIMITS = { maxDepth: 8, maxObjects: 10_000 };

/** Returns the redacted text of a log call's first argument, which callers used to other loggers make an object. */
export function redactLogMessage(redactor: Redactor, message: unknown): string {
  if (typeof message === "string" || Error.isError(message)) return redactor.redactText(getErrorMessage(message));
  return getErrorMessage(redactValue(redactor, message, LOG_VALUE_LIMITS));
}

/** Returns a log line's bindings or metadata as redacted fields. A value that is not an object is put under `meta`. */
export function redactLogFields(redactor: Redactor, value: unknown): object {
  const redacted = redactValue(redactor, Error.isError(value) ? { error: value } : value, LOG_VALUE_LIMITS);
  return isRecord(redacted) ? redacted : redacted === undefined ? {} : { meta: redacted };
}
