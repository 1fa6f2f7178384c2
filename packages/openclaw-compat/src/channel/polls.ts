import { OcError } from "@oc/core";
import { resolveIntegerOption } from "../util/numbers.ts";
import { normalizeStringEntries } from "../util/strings.ts";

interface Poll {
  question: string;
  options: string[];
  maxSelections?: number;
}

/** Trims a poll's texts. Throws `POLL_INVALID` unless it has a question, 2 to `maxOptions` options and a valid `maxSelections`. */
export function normalizePollInput(poll: Poll, { maxOptions = Infinity } = {}): Poll {
  const { maxSelections = 1 } = poll;
  const question = poll.question.trim();
  const options = normalizeStringEntries(poll.options);
  if (
    !question ||
    options.length < 2 ||
    options.length > maxOptions ||
    maxSelections < 1 ||
    maxSelections > options.length
  )
    throw new OcError(
      "POLL_INVALID",
      `A poll requires a question, 2 to ${maxOptions} options, and maxSelections within their count`,
    );
  return { ...poll, question, options, maxSelections };
}

export const normalizePollDurationHours = (
  hours: number | undefined,
  limits: { defaultHours: number; maxHours: number },
): number => resolveIntegerOption(hours, limits.defaultHours, { min: 1, max: limits.maxHours });
