import { getErrorMessage, type Logger } from "@oc/core";

/** Awaits a channel's callback, and logs its error instead of throwing, so that it cannot fail the reply. */
export async function invokeCallback(logger: Logger, callback: (() => unknown) | undefined): Promise<void> {
  try {
    await callback?.();
  } catch (error) {
    logger.warn(`A channel callback failed: ${getErrorMessage(error)}`);
  }
}
