// The plugin's loggers, and standard log lines.
import { getErrorMessage, isSecretName, lazy, REDACTED, stripControlCharacters } from "@oc/core";
import type { PluginRuntime } from "@oc/runtime";
import type { SdkContext } from "../sdk-context.ts";
import { resolveLoggerBackedRuntime } from "../util/logging.ts";

export * from "../util/logging.ts";

/** Escapes line breaks, so that `text` cannot forge a log line. */
export const sanitizeTerminalText = (text: string): string =>
  stripControlCharacters(text.replaceAll("\r", "\\r").replaceAll("\n", "\\n"));

/** A name that ends in a secret's name, and its value: `token=abc`, `API_KEY: abc`, `"password":"a b"` or `--token abc`. */
const SECRET_ASSIGNMENT =
  /((?:token|api[-_]?key|password|passphrase|secret)["']? ?[=:] ?|--(?:token|api-key|password|secret) )("[^"\n]*"|'[^'\n]*'|[^\s"',;&]+)/gi;

const redactAssignments = (text: string): string =>
  text.replace(SECRET_ASSIGNMENT, (_, name: string, value: string) => {
    const quote = /^["']?/.exec(value)?.[0];
    return name + quote + REDACTED + quote;
  });

function createHelpers({ runtime: { config }, pluginRuntime: { logging } }: SdkContext) {
  const getLogger = lazy(() => logging.getChildLogger());
  function createSubsystemLogger(subsystem: string): object {
    const logger = logging.getChildLogger({ subsystem });
    const child = (name: string) => createSubsystemLogger(`${subsystem}/${name}`);
    const isEnabled = (level: string): boolean =>
      (level !== "trace" && level !== "debug") || logging.shouldLogVerbose();
    return { ...logger, subsystem, trace: logger.debug, raw: logger.info, fatal: logger.error, isEnabled, child };
  }
  const logDebug = (message: string): void => getLogger().debug(message);
  const logInfo = (message: string): void => getLogger().info(message);
  const logError = (message: string): void => getLogger().error(message);
  const logRejection = (task: Promise<unknown>, label: string): void =>
    void task.catch((error) => getLogger().warn(`${label}: ${getErrorMessage(error)}`));
  const redactText = (text: string): string => redactAssignments(config.redactor.redactText(text));
  return {
    createSubsystemLogger,
    createNonExitingRuntime: () => resolveLoggerBackedRuntime(undefined, getLogger()),
    logVerbose: logDebug,
    defaultRuntime: resolveLoggerBackedRuntime(undefined, { info: logInfo, error: logError }),
    isVerbose: logging.shouldLogVerbose,
    logDebug,
    logInfo,
    logError,
    redactSensitiveText: redactText,
    redactToolPayloadText: redactText,
    redactSensitiveFieldValue: (key: string, value: string): string =>
      isSecretName(key) ? REDACTED : redactText(value),
    createPluginStateErrorReporter:
      (_getRuntime: unknown, _pluginId: string, feature: string, message: string) => (error: unknown) =>
        getLogger().warn(`${message} (${feature}): ${getErrorMessage(error)}`),
    createLoggedPairingApprovalNotifier: (message: string | ((approval: object) => string)) => (approval: object) =>
      logInfo(typeof message === "string" ? message : message(approval)),
    fireAndForgetHook: logRejection,
    fireAndForgetBoundedHook: (task: () => unknown, label: string) => logRejection(Promise.try(task), label),
    // These color a line in OpenClaw's terminal output. oc's logs have no colors.
    danger: String,
    info: String,
    success: String,
    warn: String,
  };
}

export function bindExports(context: SdkContext): PluginRuntime["logging"] & ReturnType<typeof createHelpers> {
  return { ...context.pluginRuntime.logging, ...createHelpers(context) };
}
