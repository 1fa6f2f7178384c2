// The emoji reaction on a user's message that shows the state of its turn.
import { KeyedQueue } from "@oc/core";

export const DEFAULT_EMOJIS = {
  queued: "👀",
  thinking: "🧠",
  tool: "🛠️",
  compacting: "🗜️",
  done: "✅",
  error: "❌",
  stallSoft: "⏳",
  stallHard: "⚠️",
};
export const DEFAULT_TIMING = {
  debounceMs: 700,
  stallSoftMs: 10_000,
  stallHardMs: 30_000,
  doneHoldMs: 1500,
  errorHoldMs: 2500,
};

interface ControllerParams {
  enabled: boolean;
  adapter: {
    setReaction(emoji: string): Promise<void>;
    removeReaction?(emoji: string): Promise<void>;
    clearReaction?(): Promise<void>;
  };
  initialEmoji: string;
  /** With `acknowledgement`, only an error replaces `initialEmoji`. */
  presentation?: "activity" | "acknowledgement";
  emojis?: Partial<typeof DEFAULT_EMOJIS>;
  onError?(error: unknown): void;
}

export function createStatusReactionController({
  enabled,
  adapter,
  initialEmoji,
  presentation,
  emojis,
  onError,
}: ControllerParams) {
  const queue = new KeyedQueue();
  let currentEmoji: string | undefined;

  /** Replaces the current emoji, or removes it if `emoji` is `undefined`. */
  const showEmoji = (emoji: string | undefined): Promise<void> =>
    queue
      .run("", async () => {
        const previous = currentEmoji;
        if (!enabled || emoji === previous) return;
        await (emoji ? adapter.setReaction(emoji) : adapter.clearReaction?.());
        currentEmoji = emoji;
        if (previous) await adapter.removeReaction?.(previous);
      })
      .catch((error) => onError?.(error));

  const createSetter = (state: keyof typeof DEFAULT_EMOJIS) => () =>
    showEmoji(
      presentation === "acknowledgement" && state !== "error"
        ? initialEmoji
        : (emojis?.[state] ?? DEFAULT_EMOJIS[state]),
    );

  return {
    setQueued: () => showEmoji(emojis?.queued ?? initialEmoji),
    setThinking: createSetter("thinking"),
    setTool: createSetter("tool"),
    setCompacting: createSetter("compacting"),
    setDone: createSetter("done"),
    setError: createSetter("error"),
    restoreInitial: () => showEmoji(initialEmoji),
    clear: () => showEmoji(undefined),
    /** Changes are not debounced, so none is pending. */
    cancelPending(): void {},
  };
}

export function resolveReactionLevel({
  value,
  defaultLevel,
  invalidFallback,
}: {
  value?: unknown;
  defaultLevel: string;
  invalidFallback: string;
}) {
  const level =
    ["off", "ack", "minimal", "extensive"].find((known) => known === (value || defaultLevel)) ?? invalidFallback;
  const agentReactionsEnabled = level === "minimal" || level === "extensive";
  return {
    level,
    ackEnabled: level === "ack",
    agentReactionsEnabled,
    ...(agentReactionsEnabled && { agentReactionGuidance: level }),
  };
}
