import {
  errorCode,
  getErrorMessage,
  InFlight,
  type Logger,
  silentLogger,
  stripControlCharacters,
  systemClock,
} from "@oc/core";
import { type Database, defineSchema, sql } from "@oc/db";
import type { UsageRecord } from "@oc/llm-host";

const FLUSH_DELAY_MS = 1000;
const RETRIED_CODES = ["DB_BUSY", "DB_UNAVAILABLE", "DB_FULL"];
const SUM_COLUMNS = {
  callCount: "call_count",
  unpricedCallCount: "unpriced_call_count",
  inputTokens: "input_tokens",
  outputTokens: "output_tokens",
  cacheReadTokens: "cache_read_tokens",
  cacheWriteTokens: "cache_write_tokens",
  costUsd: "cost_usd",
} as const;

/** The totals of the model calls that share the four keys. */
export interface UsageRow {
  /** `YYYY-MM-DD` in UTC. */
  day: string;
  /** `<provider>/<model>`. */
  model: string;
  agentId: string;
  /** Empty for the host's own calls, such as the reply to a chat message. */
  pluginId: string;
  callCount: number;
  /** The calls that `costUsd` omits, because their model has no prices. */
  unpricedCallCount: number;
  /** Excluding cached tokens. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  costUsd: number;
}

type SumField = keyof typeof SUM_COLUMNS;
type Table = Record<"day" | "model" | "agent_id" | "plugin_id", string> &
  Record<(typeof SUM_COLUMNS)[SumField], number>;

const SUM_FIELDS = Object.keys(SUM_COLUMNS) as SumField[];

export const usageSchema = defineSchema<{ model_usage: Table }>({
  area: "usage",
  migrations: [
    ({ text, integer, real }) => [
      `create table model_usage (
        day ${text} not null,
        model ${text} not null,
        agent_id ${text} not null,
        plugin_id ${text} not null,
        call_count ${integer} not null,
        unpriced_call_count ${integer} not null,
        input_tokens ${integer} not null,
        output_tokens ${integer} not null,
        cache_read_tokens ${integer} not null,
        cache_write_tokens ${integer} not null,
        cost_usd ${real} not null,
        primary key (day, model, agent_id, plugin_id)
      )`,
    ],
  ],
});

const mapSumColumns = <Value>(getValue: (field: SumField) => Value) =>
  Object.fromEntries(SUM_FIELDS.map((field) => [SUM_COLUMNS[field], getValue(field)])) as Record<
    (typeof SUM_COLUMNS)[SumField],
    Value
  >;

const upsertRow = usageSchema.query((db, row: UsageRow) =>
  db
    .insertInto("model_usage")
    .values({
      day: row.day,
      model: row.model,
      agent_id: row.agentId,
      plugin_id: row.pluginId,
      ...mapSumColumns((field) => row[field]),
    })
    .onConflict((conflict) =>
      conflict
        .columns(["day", "model", "agent_id", "plugin_id"])
        .doUpdateSet(
          mapSumColumns((field) => sql<number>`${sql.ref(`model_usage.${SUM_COLUMNS[field]}`)} + ${row[field]}`),
        ),
    ),
);
const selectRows = usageSchema.query((db, { since }: { since: string }) =>
  db
    .selectFrom("model_usage")
    .select(["day", "model", "agent_id as agentId", "plugin_id as pluginId"])
    .select(SUM_FIELDS.map((field) => sql.ref<number>(SUM_COLUMNS[field]).as(field)))
    .where("day", ">=", since)
    .orderBy("day")
    .orderBy("model")
    .orderBy("agent_id")
    .orderBy("plugin_id"),
);
const addRow = usageSchema.write((row: UsageRow) => upsertRow.run(row));
const listRows = usageSchema.read((since: string) => selectRows.all({ since }));

/** Adds the counts and the cost of `row` to `total`, and returns `total`. */
export function addUsageTo<Total extends Partial<Record<SumField, number>>>(
  total: Total,
  row: UsageRow,
): Total & Record<SumField, number> {
  return Object.assign(
    total,
    Object.fromEntries(SUM_FIELDS.map((field) => [field, (total[field] ?? 0) + row[field]])) as Record<
      SumField,
      number
    >,
  );
}

/** Stores the tokens and cost of model calls, as totals by day, model, agent and plugin. */
export interface UsageStore {
  /** Adds a call. It is stored within a second, so that a turn does not wait for it. */
  record(record: UsageRecord): void;
  /** Returns the rows of all hosts from the day `since`, by default the first. */
  list(options?: { since?: string }): Promise<UsageRow[]>;
  /** Stores the recorded calls. It does not close `db`. */
  close(): Promise<void>;
}

function toRow({ provider, model, agentId, pluginId = "", usage, costUsd }: UsageRecord, now: number): UsageRow {
  // A harness reports its own usage, which may be incomplete.
  const toCount = (tokens: number): number => (Number.isFinite(tokens) ? Math.round(tokens) : 0);
  return {
    day: new Date(now).toISOString().slice(0, 10),
    model: stripControlCharacters(`${provider}/${model}`),
    agentId,
    pluginId,
    callCount: 1,
    unpricedCallCount: Number.isFinite(costUsd) ? 0 : 1,
    inputTokens: toCount(usage.input),
    outputTokens: toCount(usage.output),
    cacheReadTokens: toCount(usage.cacheRead),
    cacheWriteTokens: toCount(usage.cacheWrite),
    costUsd: costUsd || 0,
  };
}

export function createUsageStore(deps: { db: Database; now?: () => number; logger?: Logger }): UsageStore {
  const { db, now = Date.now, logger = silentLogger } = deps;
  const unwrittenRows = new Map<string, UsageRow>();
  const writes = new InFlight();
  let cancelTimer: (() => void) | undefined;
  let isClosed = false;
  /** Only the first of consecutive retries is logged. */
  let isRetrying = false;

  function bufferRow(row: UsageRow): void {
    const key = JSON.stringify([row.day, row.model, row.agentId, row.pluginId]);
    const total = unwrittenRows.getOrInsert(key, row);
    if (total !== row) addUsageTo(total, row);
    // The timer delays a write and is not application time, so a manual clock does not control it.
    cancelTimer ??= systemClock.after(FLUSH_DELAY_MS, flushRows);
  }

  async function writeRow(row: UsageRow): Promise<void> {
    try {
      await db.run(addRow(row));
      isRetrying = false;
    } catch (error) {
      const isRetried = !isClosed && RETRIED_CODES.includes(errorCode(error) ?? "");
      if (!(isRetried && isRetrying))
        logger.warn(
          `Cannot store the usage of ${row.model}${isRetried ? ", and will retry" : ""}: ${getErrorMessage(error)}`,
        );
      isRetrying = isRetried;
      if (isRetried) bufferRow(row);
    }
  }

  function flushRows(): Promise<void> {
    cancelTimer?.();
    cancelTimer = undefined;
    for (const row of unwrittenRows.values()) void writes.track(writeRow(row));
    unwrittenRows.clear();
    return writes.idle();
  }

  return {
    record: (record) => bufferRow(toRow(record, now())),
    async list({ since = "" } = {}) {
      await flushRows();
      return (await db.run(listRows(since))) as UsageRow[];
    },
    close() {
      isClosed = true;
      return flushRows();
    },
  };
}
