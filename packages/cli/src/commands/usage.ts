import { OcError } from "@oc/core";
import { addUsageTo, createUsageStore, type UsageRow } from "@oc/runtime/usage";
import { formatCount, formatNumber, formatTable, type OutputOptions, printResult } from "../output.ts";
import { withService } from "../with-service.ts";

const DAY_MS = 86_400_000;
const GROUP_FIELDS = { day: "day", model: "model", agent: "agentId", plugin: "pluginId" } as const;

type GroupName = keyof typeof GROUP_FIELDS;
type Totals = Omit<UsageRow, (typeof GROUP_FIELDS)[GroupName]>;
type Group = Partial<UsageRow> & Totals;

function parseGroupNames(text: string): GroupName[] {
  const names = [...new Set(text.split(",").map((name) => name.trim()))];
  if (names.every((name) => Object.hasOwn(GROUP_FIELDS, name))) return names as GroupName[];
  throw new OcError(
    "COMMAND_INVALID",
    `--by must list some of ${Object.keys(GROUP_FIELDS).join(", ")}, separated by commas`,
  );
}

function groupRows(rows: UsageRow[], names: GroupName[]): Group[] {
  const groups = new Map<string, Group>();
  for (const row of rows) {
    const keys = Object.fromEntries(names.map((name) => [GROUP_FIELDS[name], row[GROUP_FIELDS[name]]]));
    const groupKey = JSON.stringify(keys);
    groups.set(groupKey, addUsageTo(groups.get(groupKey) ?? (keys as Partial<UsageRow>), row));
  }
  return [...groups.keys()].sort().map((groupKey) => groups.get(groupKey) as Group);
}

function formatTotals(totals: Totals): string[] {
  const { callCount, unpricedCallCount, inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, costUsd } =
    totals;
  const counts = [callCount, inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens];
  return [...counts.map(formatNumber), unpricedCallCount === callCount ? "" : `$${costUsd.toFixed(4)}`];
}

function formatUsage(
  { since, groups, total }: { since: string; groups: Group[]; total?: Totals },
  names: GroupName[],
): string {
  if (!total) return `No model has been called since ${since}.`;
  const titles = [
    ...names.map((name) => name.toUpperCase()),
    "CALLS",
    "INPUT",
    "CACHE READ",
    "CACHE WRITE",
    "OUTPUT",
    "COST",
  ];
  const rows = groups.map((group) => [...names.map((name) => group[GROUP_FIELDS[name]]), ...formatTotals(group)]);
  const table = formatTable(
    titles,
    [...rows, [...names.map((_, index) => (index === 0 ? "total" : "")), ...formatTotals(total)]],
    "",
  );
  if (total.unpricedCallCount === 0) return table;
  return `${table}\n\nThe cost omits ${formatCount(total.unpricedCallCount, "call")} to models without a "cost" in the config.`;
}

export function showUsage(options: OutputOptions & { by: string; days: number }): Promise<void> {
  const names = parseGroupNames(options.by);
  const since = new Date(Math.max(0, Date.now() - (options.days - 1) * DAY_MS)).toISOString().slice(0, 10);
  return withService(
    ({ database }) => createUsageStore({ db: database }),
    async (usage) => {
      const rows = await usage.list({ since });
      const result = { since, groups: groupRows(rows, names), total: groupRows(rows, [])[0] };
      printResult(result, options, () => formatUsage(result, names));
    },
  );
}
