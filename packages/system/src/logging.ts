import { type Logger, type LogMethod, Redactor } from "@oc/core";
import { redactLogFields, redactLogMessage } from "./redact-log.ts";

export type LogLevel = "silent" | "fatal" | "error" | "warn" | "info" | "debug" | "trace";

/** `api.runtime.logging` */
export interface PluginLogging {
  /** Whether debug lines are enabled. Use it to skip building expensive messages. */
  shouldLogVerbose(): boolean;
  /** Returns a logger that adds `bindings` to each line. `level` overrides the log file's level, in either direction. */
  getChildLogger(bindings?: object, options?: { level?: LogLevel }): Logger;
}

/** Creates a `Logger` whose methods call `log` with their level, and never throw. */
export function createLogger(log: (level: keyof Logger, message: string, meta?: object) => unknown): Logger {
  const createLogMethod =
    (level: keyof Logger): LogMethod =>
    (message, meta) => {
      try {
        log(level, message, meta);
      } catch {
        // A logging failure cannot itself be logged.
      }
    };
  return {
    debug: createLogMethod("debug"),
    info: createLogMethod("info"),
    warn: createLogMethod("warn"),
    error: createLogMethod("error"),
  };
}

/** Implements `api.runtime.logging` without a host: each line is redacted and passed to `logger`, which filters by level. */
export function loggingOver(logger: Logger | undefined, redactor: Redactor = new Redactor()): PluginLogging {
  return {
    shouldLogVerbose: () => false,
    getChildLogger: (bindings) =>
      createLogger((level, message, meta) =>
        logger?.[level](redactLogMessage(redactor, message), {
          ...redactLogFields(redactor, bindings),
          ...redactLogFields(redactor, meta),
        }),
      ),
  };
}

/** Returns a `logging` that passes everything through `redactor` before the original receives it. */
export function withRedaction(logging: PluginLogging, redactor: Redactor): PluginLogging {
  return {
    shouldLogVerbose: () => logging.shouldLogVerbose(),
    getChildLogger: (bindings, options) =>
      loggingOver(
        logging.getChildLogger(bindings && redactLogFields(redactor, bindings), options),
        redactor,
      ).getChildLogger(),
  };
}
