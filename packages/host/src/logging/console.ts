import { getErrorMessage, type Logger, stripControlCharacters } from "@oc/core";
import { createLogger } from "@oc/system";

/** Writes to standard error. Control characters are removed and continuation lines indented, so text cannot forge a line. */
export const consoleLogger: Logger = createLogger((level, message) => {
  const text = stripControlCharacters(message).replaceAll("\n", "\n  ");
  process.stderr.write(`${level === "warn" ? "warning" : level}: ${text}\n`);
});

export function createPrefixedLogger(logger: Logger, prefix: string): Logger {
  return createLogger((level, message, meta) => logger[level](`[${prefix}] ${getErrorMessage(message)}`, meta));
}
