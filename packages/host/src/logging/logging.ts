import { dirname, join } from "node:path";
import type { ConfigService } from "@oc/config";
import {
  type Clock,
  type Env,
  getErrorMessage,
  type Logger,
  type Redactor,
  resolveUserPath,
  trimToUndefined,
} from "@oc/core";
import { createLogger, type PluginLogging, redactLogFields, redactLogMessage } from "@oc/system";
import { consoleLogger } from "./console.ts";
import type { LogFile } from "./file.ts";

const LEVELS = ["silent", "fatal", "error", "warn", "info", "debug", "trace"];
const DEFAULT_MAX_FILE_BYTES = 100 * 1024 * 1024;
const RESERVED_FIELDS = ["time", "level", "message"];

export interface LoggingDeps {
  stateDir: string;
  config: ConfigService;
  env: Env;
  clock: Clock;
  logFile: LogFile;
  verbose?: boolean;
  printsTurns?: boolean;
  /** Replaces the console, and receives every level. A file is then written only if `logging.file` is set. */
  logger?: Logger;
}

const isLevelEnabled = (threshold: string, level: string): boolean =>
  LEVELS.indexOf(level) <= LEVELS.indexOf(threshold);
const parseLevel = (name: unknown): string | undefined =>
  LEVELS.find((level) => level === trimToUndefined(name)?.toLowerCase());

function toRedactedFields(redactor: Redactor, value: unknown): object {
  const fields = Object.entries(redactLogFields(redactor, value)).filter(([, item]) => item !== undefined);
  return Object.fromEntries(fields.map(([key, item]) => [RESERVED_FIELDS.includes(key) ? `_${key}` : key, item]));
}

/** Creates `api.runtime.logging` for a host: redacted lines go to the console and the log file, each at its own level. */
export function createLogging(deps: LoggingDeps): PluginLogging {
  const { stateDir, config, env, clock, verbose = false, printsTurns = true, logger } = deps;
  const getSettings = () => config.current().logging ?? {};
  const getFileLevel = (): string => parseLevel(env.OPENCLAW_LOG_LEVEL) ?? getSettings().level ?? "info";
  const getConsoleLevel = (): string => (verbose ? "debug" : (getSettings().consoleLevel ?? "info"));
  const defaultPath = join(stateDir, "logs", "oc.log");
  const consoleSink = logger ?? consoleLogger;
  let failureReported = false;

  function writeToFile(level: keyof Logger, message: string, fields: object): void {
    try {
      const { file, maxFileBytes: maxBytes = DEFAULT_MAX_FILE_BYTES } = getSettings();
      const path = file ? resolveUserPath(file, env, dirname(config.path)) : defaultPath;
      const line = JSON.stringify({ level, time: new Date(clock.now()).toISOString(), ...fields, message });
      deps.logFile.appendLine({ path, maxBytes }, `${line}\n`);
    } catch (error) {
      if (!failureReported) consoleSink.warn(`Cannot write the log file: ${getErrorMessage(error)}`);
      failureReported = true;
    }
  }

  return {
    shouldLogVerbose: () => verbose || isLevelEnabled(getFileLevel(), "debug"),
    getChildLogger(bindings, options) {
      const boundFields = toRedactedFields(config.redactor, bindings);
      const childLevel = parseLevel(options?.level);
      return createLogger((level, message, meta) => {
        const toFile = (!logger || getSettings().file) && isLevelEnabled(childLevel ?? getFileLevel(), level);
        const toConsole =
          isLevelEnabled(childLevel ?? "trace", level) && (logger || isLevelEnabled(getConsoleLevel(), level));
        if (!toFile && !toConsole) return;
        const text = redactLogMessage(config.redactor, message);
        const fields = { ...boundFields, ...toRedactedFields(config.redactor, meta) };
        if (toConsole && (printsTurns || Reflect.get(fields, "event") !== "turn")) consoleSink[level](text, fields);
        if (toFile) writeToFile(level, text, fields);
      });
    },
  };
}

/** Creates a logger for use before the config is read. It buffers its lines until `forwardTo` is called. */
export function createEarlyLogger(): Logger & { forwardTo(target: Logger): void } {
  const buffer: ((target: Logger) => void)[] = [];
  let target: Logger | undefined;
  return {
    ...createLogger((level, ...line) =>
      target ? target[level](...line) : buffer.push((sink) => sink[level](...line)),
    ),
    forwardTo(next) {
      target = next;
      for (const replay of buffer.splice(0)) replay(next);
    },
  };
}
