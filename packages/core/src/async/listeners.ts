import { getErrorMessage } from "../errors.ts";
import type { Logger } from "../logger.ts";
import { isThenable } from "../values/guards.ts";

export type Listener<Event> = (event: Event) => unknown;

export interface Listeners<Event> {
  /** Returns the function that unsubscribes. */
  add(listener: Listener<Event>): () => void;
  /** Calls each listener synchronously, in subscription order. A throw or rejection is logged and affects no other. */
  emit(event: Event): void;
  isEmpty(): boolean;
  clear(): void;
}

/** Creates a listener list. `name` identifies the event in the warning that `logger` receives for a failed listener. */
export function createListeners<Event>(name: string, logger: Logger): Listeners<Event> {
  let subscriptions: readonly { listener: Listener<Event> }[] = [];
  const logError = (error: unknown): void => logger.warn(`A listener to ${name} failed: ${getErrorMessage(error)}`);

  return {
    add(listener) {
      const subscription = { listener };
      subscriptions = [...subscriptions, subscription];
      return () => {
        subscriptions = subscriptions.filter((other) => other !== subscription);
      };
    },
    emit(event) {
      for (const { listener } of subscriptions) {
        try {
          const result = listener(event);
          if (isThenable(result)) result.then(undefined, logError);
        } catch (error) {
          logError(error);
        }
      }
    },
    isEmpty: () => subscriptions.length === 0,
    clear() {
      subscriptions = [];
    },
  };
}
