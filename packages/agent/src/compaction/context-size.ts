import { computeTurnLimit } from "../messages/fit-history.ts";
import type { History } from "../messages/history-reader.ts";
import { type Budget, BYTES_PER_TOKEN } from "../messages/token-budget.ts";

/** Reported usage in this range shows that the estimate is too high, as it is for English. A higher ratio is implausible. */
const SPARSE_BYTES_PER_TOKEN = { min: 3.5, max: 8 };
/** No tokenizer has more tokens than bytes. */
const MIN_BYTES_PER_TOKEN = 1;

/** The size of a session's next request. */
export interface ContextSize {
  /** The latest reported usage plus an estimate for the later messages, or else only an estimate. */
  tokenCount: number;
  /** The estimated size of the system prompt and the tool declarations. */
  fixedBytes: number;
  /** The estimated size of the current turn's messages. */
  turnBytes: number;
  /** The limit of a request's estimated size. */
  budgetBytes: number;
  /** The estimated size at which the session's text reaches the threshold. Dense text, such as code, reaches it sooner. */
  thresholdBytes: number;
  /** Whether a request would have to omit or shorten previous turns. */
  exceedsBudget: boolean;
}

export function measureContext(
  { bytes, usage, isPartial }: History,
  budget: Budget,
  { fixedBytes, turnBytes }: Pick<ContextSize, "fixedBytes" | "turnBytes">,
): ContextSize {
  const bytesPerToken = usage ? (fixedBytes + bytes - usage.laterBytes) / usage.promptTokens : 0;
  const isSparse = bytesPerToken >= SPARSE_BYTES_PER_TOKEN.min && bytesPerToken <= SPARSE_BYTES_PER_TOKEN.max;
  const isDense = bytesPerToken >= MIN_BYTES_PER_TOKEN && bytesPerToken < BYTES_PER_TOKEN;
  const budgetBytes = isSparse ? budget.maxRequestBytes : budget.requestBytes;
  // No compaction makes such a turn fit, so it counts with the size that later requests shorten it to.
  const countedTurnBytes = turnBytes > budgetBytes ? computeTurnLimit(budgetBytes) : turnBytes;
  const totalBytes = fixedBytes + bytes + countedTurnBytes;
  const estimatedBytes = usage ? usage.laterBytes + countedTurnBytes : totalBytes;
  return {
    tokenCount: (usage?.promptTokens ?? 0) + Math.ceil(estimatedBytes / BYTES_PER_TOKEN),
    fixedBytes,
    turnBytes,
    budgetBytes,
    thresholdBytes: budget.thresholdTokens * (isDense ? bytesPerToken : BYTES_PER_TOKEN),
    exceedsBudget: isPartial || totalBytes > budgetBytes,
  };
}
