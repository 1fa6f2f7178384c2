export type { CommandOptions, CommandResult, RunCommand } from "./command-types.ts";
export { formatNativeDependencyHint, type NativeDependency } from "./dependency-hint.ts";
export { SystemError, type SystemErrorCode } from "./errors.ts";
export { formatSystemEvents, type SystemEvent, type SystemEventOptions, type SystemEvents } from "./events.ts";
export { createLogger, type LogLevel, loggingOver, type PluginLogging, withRedaction } from "./logging.ts";
export { OutputTail } from "./output-tail.ts";
export { redactLogFields, redactLogMessage } from "./redact-log.ts";
export { type StopOptions, stopProcess } from "./stop-process.ts";
export { createSystem, type PluginSystem, type System, type SystemDeps } from "./system.ts";
