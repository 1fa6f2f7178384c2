import type { MaybePromise, Message } from "@oc/core";

/** Writes summaries instead of the model, if `agents.defaults.compaction.provider` is its `id`. */
export interface CompactionProvider {
  id: string;
  label?: string;
  /** Called once per compaction. If it throws, times out or returns blank text, the model writes the summary. */
  summarize(params: SummaryInput & { signal: AbortSignal }): MaybePromise<string>;
}

/** What a summary must cover. */
export interface SummaryInput {
  /** The messages since the previous compaction that the summary replaces, without `details`. */
  messages: Message[];
  /** The new summary replaces this one too. */
  previousSummary?: string;
  /** The text after `/compact`. */
  customInstructions?: string;
}

/** The outcome of a compaction. `ok` is `false` if it failed; with nothing to summarize only `compacted` is. */
export interface CompactionResult {
  ok: boolean;
  compacted: boolean;
  /** Why nothing was compacted. */
  reason?: string;
  /** A context engine may omit any field. The token counts are partly estimated. */
  result?: { summary?: string; firstKeptEntryId?: string; tokensBefore?: number; tokensAfter?: number };
}

/** The parameters of `Agent.compactSession`. */
export interface CompactSessionParams {
  sessionKey: string;
  /** Default: the agent in `sessionKey`, else the default agent. */
  agentId?: string;
  /** Added to the summary request. */
  instructions?: string;
  abortSignal?: AbortSignal;
}
