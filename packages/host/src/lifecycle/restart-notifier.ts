import { type ConfigService, getRestartReason } from "@oc/config";
import { createListeners, type Listeners, type Logger } from "@oc/core";

/** Logs each config change that requires a restart. Returns the function that subscribes a listener to them. */
export function createRestartNotifier(config: ConfigService, logger: Logger): Listeners<string>["add"] {
  const listeners = createListeners<string>("restart requests", logger);
  config.onChange((change) => {
    const reason = getRestartReason(change);
    if (!reason) return;
    logger.warn(`Restart the host to apply the new config: ${reason}`);
    listeners.emit(reason);
  });
  return listeners.add;
}
