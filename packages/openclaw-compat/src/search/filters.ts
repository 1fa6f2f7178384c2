import { normalizeId, trimToUndefined } from "@oc/core";

type FilterError = { error: string; message: string };

interface DateRangeParams {
  rawDateAfter?: string;
  rawDateBefore?: string;
  invalidDateAfterMessage: string;
  invalidDateBeforeMessage: string;
  invalidDateRangeMessage: string;
}

/** Maps Brave's freshness values to Perplexity's. */
export const FRESHNESS_TO_RECENCY: Record<string, string> = { pd: "day", pw: "week", pm: "month", py: "year" };

/** Accepts `YYYY-MM-DD` and `M/D/YYYY`. Returns `undefined` for a date that does not exist. */
export function normalizeToIsoDate(value: string): string | undefined {
  const isoDate = value
    .trim()
    .replace(/^(\d\d?)\/(\d\d?)\/(\d{4})$/, (_, month, day, year) =>
      [year, month.padStart(2, "0"), day.padStart(2, "0")].join("-"),
    );
  return new Date(isoDate).toJSON()?.slice(0, 10) === isoDate ? isoDate : undefined;
}

export function isoToPerplexityDate(isoDate: string): string | undefined {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(isoDate) ?? [];
  return year && `${Number(month)}/${Number(day)}/${year}`;
}

/** Converts either vendor's value to that of `provider`. Only Brave accepts a range, as `<date>to<date>`. */
export function normalizeFreshness(value: string | undefined, provider: "brave" | "perplexity"): string | undefined {
  const text = normalizeId(value);
  const pair = Object.entries(FRESHNESS_TO_RECENCY).find((names) => names.includes(text));
  if (pair) return pair[provider === "brave" ? 0 : 1];
  const [start, end] = text.split("to").map(normalizeToIsoDate);
  return provider === "brave" && start && end && start <= end ? `${start}to${end}` : undefined;
}

export function parseIsoDateRange(params: DateRangeParams): { dateAfter?: string; dateBefore?: string } | FilterError {
  const { rawDateAfter, rawDateBefore } = params;
  const [dateAfter, dateBefore] = [rawDateAfter, rawDateBefore].map((raw) => normalizeToIsoDate(raw ?? ""));
  if (rawDateAfter && !dateAfter) return { error: "invalid_date", message: params.invalidDateAfterMessage };
  if (rawDateBefore && !dateBefore) return { error: "invalid_date", message: params.invalidDateBeforeMessage };
  if (dateAfter && dateBefore && dateAfter > dateBefore)
    return { error: "invalid_date_range", message: params.invalidDateRangeMessage };
  return { dateAfter, dateBefore };
}

export function parseWebSearchTimeFilters(
  params: DateRangeParams & {
    rawFreshness?: string;
    freshnessProvider: "brave" | "perplexity";
    invalidFreshnessMessage: string;
  },
): { freshness?: string; dateAfter?: string; dateBefore?: string } | FilterError {
  if (!params.rawFreshness) return parseIsoDateRange(params);
  const freshness = normalizeFreshness(params.rawFreshness, params.freshnessProvider);
  if (!freshness) return { error: "invalid_freshness", message: params.invalidFreshnessMessage };
  if (params.rawDateAfter || params.rawDateBefore)
    return {
      error: "conflicting_time_filters",
      message: "Pass freshness, or date_after and date_before, but not both",
    };
  return { freshness };
}

/** Returns the error for the first filter in `args`, for a provider that supports none. */
export function buildUnsupportedSearchFilterResponse(
  args: Record<string, unknown>,
  provider: string,
): FilterError | undefined {
  const filters = ["country", "language", "freshness", "date_after", "date_before"];
  const filter = filters.find((name) => trimToUndefined(args[name]));
  if (!filter) return undefined;
  const error = `unsupported_${filter.startsWith("date_") ? "date_filter" : filter}`;
  return { error, message: `The search provider ${provider} does not support ${filter}` };
}
