import type { Config } from "@oc/config";
import { getChannelValue } from "./sections.ts";

const DEFAULT_DEBOUNCE_MS = 500;
const DEFAULT_CAP = 20;

/** What happens to the messages that arrive during a turn. */
export interface QueueSettings {
  mode: "followup" | "collect" | "steer" | "interrupt";
  debounceMs: number;
  cap: number;
  drop: "summarize" | "old" | "new";
}

/** Returns `messages.queue` for `channel`, or `undefined` if it is unset: each message then has its own turn. */
export function resolveQueueSettings({ messages }: Config, channel: string | undefined): QueueSettings | undefined {
  if (!messages?.queue) return undefined;
  const {
    byChannel,
    debounceMsByChannel,
    debounceMs = DEFAULT_DEBOUNCE_MS,
    cap = 0,
    drop = "summarize",
  } = messages.queue;
  const mode = getChannelValue(byChannel, channel) ?? messages.queue.mode ?? "followup";
  return {
    mode: mode === "followup" || mode === "collect" || mode === "interrupt" ? mode : "steer",
    debounceMs: getChannelValue(debounceMsByChannel, channel) ?? debounceMs,
    cap: cap >= 1 ? Math.floor(cap) : DEFAULT_CAP,
    drop,
  };
}
