import { repeat, systemClock } from "@oc/core";
import type { TypingCallbacks } from "./dispatcher-types.ts";

/** Shows and hides a channel's typing indicator. An error in `start` or `stop` never fails the turn. */
export interface Typing {
  start(): unknown;
  stop?(): unknown;
  /** Repeats `start` at this interval, for a platform whose indicator expires. Default: `start` is called once. */
  keepaliveIntervalMs?: number;
  /** How long `start` is repeated. Default 60 s. */
  maxDurationMs?: number;
  onStartError?(error: unknown): void;
  onStopError?(error: unknown): void;
}

/** Creates dispatcher callbacks that call `start` when a reply starts, and `stop` once when it ends. */
export function createTypingCallbacks(typing: Typing): TypingCallbacks {
  const { start, stop, onStartError, onStopError, keepaliveIntervalMs = 0, maxDurationMs = 60_000 } = typing;
  const runAction = (action: () => unknown, onError: Typing["onStartError"]): Promise<unknown> =>
    Promise.try(action).catch((error: unknown) => onError?.(error));
  let isTyping = false;
  let cancelKeepalive: (() => void) | undefined;
  function startKeepalive(): void {
    let remainingMs = maxDurationMs || Infinity;
    cancelKeepalive?.();
    cancelKeepalive = repeat(systemClock, keepaliveIntervalMs, async () => {
      remainingMs -= keepaliveIntervalMs;
      if (remainingMs > 0) await runAction(start, onStartError);
      else cancelKeepalive?.();
    });
  }
  const stopTyping = (): void => {
    cancelKeepalive?.();
    if (isTyping && stop) void runAction(stop, onStopError);
    isTyping = false;
  };
  return {
    onReplyStart() {
      isTyping = true;
      if (keepaliveIntervalMs > 0) startKeepalive();
      return runAction(start, onStartError);
    },
    onIdle: stopTyping,
    onCleanup: stopTyping,
  };
}
