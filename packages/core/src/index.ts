export { type BackoffPolicy, computeBackoff } from "./async/backoff.ts";
export {
  type Clock,
  getMonotonicTime,
  MAX_TIMER_MS,
  type Now,
  repeat,
  systemClock,
  type TimerOptions,
} from "./async/clock.ts";
export { InFlight } from "./async/in-flight.ts";
export { KeyedQueue } from "./async/keyed-queue.ts";
export { LinkedAbort } from "./async/linked-abort.ts";
export { createListeners, type Listener, type Listeners } from "./async/listeners.ts";
export { createManualClock, type ManualClock } from "./async/manual-clock.ts";
export {
  asyncApi,
  type MaybePromise,
  runSteps,
  runStepsSync,
  type Steps,
  type StepsOf,
  type Sync,
  syncApi,
  wait,
} from "./async/steps.ts";
export { raceWithSignal, sleep, withTimeout } from "./async/timeout.ts";
export { errorCode, getErrorMessage, OcError } from "./errors.ts";
export { DEFAULT_ACCOUNT_ID, DEFAULT_AGENT_ID, normalizeAccountId, normalizeAgentId } from "./identity/ids.ts";
export { isLoopbackAddress, isLoopbackHost, isLoopbackUrl } from "./identity/loopback.ts";
export { type Env, isPathInside, resolveStateDir, resolveUserPath } from "./identity/paths.ts";
export { getProcessIdentity, isProcessAlive } from "./identity/process-identity.ts";
export {
  formatSessionKey,
  normalizeSessionKey,
  parseSessionKey,
  type SessionKeyParts,
} from "./identity/session-key.ts";
export { type Logger, type LogMethod, silentLogger } from "./logger.ts";
export {
  type AssistantMessage,
  createUsage,
  extractText,
  extractTextWithoutTime,
  type ImageBlock,
  type Message,
  type TextBlock,
  type ThinkingBlock,
  type ToolCallBlock,
  type ToolResultMessage,
  type Usage,
  type UserMessage,
} from "./messages.ts";
export { type Observer, type Operations, silentObserver } from "./observer.ts";
export type { PluginScope } from "./plugin-scope.ts";
export { createProviderPool, type NamedProvider, type ProviderPool, type ProviderPoolDeps } from "./provider-pool.ts";
export { REASONING_TAG, separateReasoning, separateReplyReasoning } from "./reasoning-tags.ts";
export {
  hasCredentialHint,
  isCredentialField,
  isSecretName,
  REDACTED,
  type RedactionLevel,
} from "./redaction/patterns.ts";
export { compileRedactPattern, redactMatches, redactSecrets, redactText, redactUrls } from "./redaction/redact-text.ts";
export { type RedactValueOptions, redactValue } from "./redaction/redact-value.ts";
export { Redactor } from "./redaction/redactor.ts";
export { type Registration, Registry } from "./registration.ts";
export {
  HEARTBEAT_TOKEN,
  isSilentReply,
  isSilentReplyPrefix,
  SILENT_REPLY_TOKEN,
  stripHeartbeatTokens,
  stripSilentTokens,
} from "./reply-tokens.ts";
export { type ConformanceOptions, defineConformance } from "./state/conformance.ts";
export { classifyStateError, createInvalidInputError, InputError, type StateErrorKind } from "./state/errors.ts";
export { stringifyStrict } from "./state/strict-json.ts";
export {
  createReopenValidator,
  type OverflowPolicy,
  type QualifiedNamespace,
  qualifyNamespace,
  validateInteger,
  validateKey,
  validateNamespace,
  validateOverflowPolicy,
  validatePluginId,
  validateTtl,
} from "./state/validation.ts";
export { BoundedMap } from "./values/bounded-map.ts";
export { decodeTextFile } from "./values/decode-text.ts";
export { parseDuration } from "./values/duration.ts";
export { isRecord, isThenable, type Json } from "./values/guards.ts";
export { lazy } from "./values/lazy.ts";
export { findFirstPositive } from "./values/numbers.ts";
export { deepFreeze, getOwnProperty, omitNullish, omitUndefined } from "./values/objects.ts";
export { readBytesUpTo } from "./values/read-bytes.ts";
export {
  compareUtf8,
  exceedsBytes,
  findBySpelling,
  normalizeId,
  stripControlCharacters,
  stripTrailingSlashes,
  trimToUndefined,
  tryParseJson,
} from "./values/strings.ts";
