import { BoundedMap, type Logger } from "@oc/core";

/** The last warning about each subject, by logger. */
const lastWarnings = new WeakMap<Logger, BoundedMap<string, string | undefined>>();

/** Logs `warning` unless it was the last one for `key`, so that a check that runs at every turn logs once. */
export function warnOnChange(logger: Logger, key: string, warning: string | undefined): void {
  const warnings = lastWarnings.getOrInsertComputed(logger, () => new BoundedMap(1000));
  if (warnings.get(key) === warning) return;
  warnings.set(key, warning);
  if (warning) logger.warn(warning);
}
