import { format } from "node:util";
import { getErrorMessage, type Logger, OcError } from "@oc/core";

export function resolveLoggerBackedRuntime(runtime: object | undefined, logger: Pick<Logger, "info" | "error">) {
  return (
    runtime ?? {
      log: (...args: unknown[]) => logger.info(args.map(getErrorMessage).join(" ")),
      error: (...args: unknown[]) => logger.error(args.map(getErrorMessage).join(" ")),
      exit(code: number): never {
        throw new OcError("PLUGIN_EXIT_REFUSED", `A plugin cannot exit the host process (exit code ${code})`);
      },
    }
  );
}

interface LogParams {
  log(message: string): void;
  channel: string;
  target?: string;
}

const formatTarget = (target: string | undefined): string => (target ? ` target=${target}` : "");

export function logInboundDrop({ log, channel, reason, target }: LogParams & { reason: string }): void {
  log(`${channel}: drop ${reason}${formatTarget(target)}`);
}

export function logTypingFailure({
  log,
  channel,
  action,
  target,
  error,
}: LogParams & { action?: string; error: unknown }): void {
  log(`${channel}: typing ${action ?? "indicator"} failed${formatTarget(target)}: ${getErrorMessage(error)}`);
}

/** Logs which allowlist names were resolved on the platform, and which were not. */
export function summarizeMapping(
  label: string,
  resolved: string[],
  unresolved: string[],
  runtime: { log?(line: string): void },
): void {
  if (resolved.length > 0) runtime.log?.(`${label}: found ${resolved.join(", ")}`);
  if (unresolved.length > 0) runtime.log?.(`${label}: did not find ${unresolved.join(", ")}`);
}

export const logAckFailure = (params: LogParams & { error: unknown }): void =>
  params.log(
    `${params.channel}: the acknowledgement reaction failed${formatTarget(params.target)}: ${getErrorMessage(params.error)}`,
  );

export const createLoggerBackedRuntime = ({ logger }: { logger: Logger }): object =>
  resolveLoggerBackedRuntime(undefined, logger);

/** Returns a hash of `value`, so that log lines about one identifier can be matched without revealing it. */
export function redactIdentifier(value?: string, { len = 12 } = {}): string {
  return value?.trim()
    ? `sha256:${process.getBuiltinModule("node:crypto").hash("sha256", value.trim()).slice(0, len)}`
    : "-";
}

/** Adapts `logger` to the interface of pino, which protocol libraries expect. */
export function toPinoLikeLogger(logger: Logger, level: string): object {
  const createMethod =
    (method: keyof Logger) =>
    (...args: unknown[]) =>
      level === "silent" || logger[method](format(...args));
  const methods = {
    trace: "debug",
    debug: "debug",
    info: "info",
    warn: "warn",
    error: "error",
    fatal: "error",
  } as const;
  const adapter = {
    level,
    ...Object.fromEntries(Object.entries(methods).map(([name, method]) => [name, createMethod(method)])),
  };
  return { ...adapter, child: () => toPinoLikeLogger(logger, level) };
}
