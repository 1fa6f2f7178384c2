import { hash } from "node:crypto";
import type { Database } from "@oc/db";
import { createSqlKeyedAdapter, type KeyedStoreAdapter, type Quota } from "@oc/keyed-store";
import type { Reporter } from "./reporter.ts";
import type { RecordKind } from "./types.ts";

/** A namespace's limits are not stored, so the import applies none. The plugin's next write applies its own. */
export const NO_LIMIT = 2 ** 31 - 1;
export const UNLIMITED_QUOTA: Quota = { maxInSpace: NO_LIMIT, maxInPlugin: NO_LIMIT, evict: false };

const JOURNAL = { id: "core:import/openclaw", pluginId: "core:import" };

/** The function that stores a record, or `"existing"` if the target already has it. */
export type WritePlan = (() => Promise<unknown>) | "existing";

const toJournalKey = (kind: RecordKind, name: string): string => hash("sha256", `${kind} ${name}`, "base64url");

/**
 * Writes each record at most once. A journal in the target stores a hash of each imported record's name, so that a
 * repeat does not restore what was deleted since, such as a revoked sender or a one-shot job that has run.
 */
export class RecordWriter {
  readonly database: Database;
  readonly reporter: Reporter;
  readonly isDryRun: boolean;
  readonly #journal: KeyedStoreAdapter;

  constructor(database: Database, reporter: Reporter, isDryRun: boolean) {
    this.database = database;
    this.reporter = reporter;
    this.isDryRun = isDryRun;
    this.#journal = createSqlKeyedAdapter(database);
  }

  /** Returns the `size` with which the record was journaled, or `undefined` if it has not been imported. */
  async readJournal(kind: RecordKind, name: string): Promise<number | undefined> {
    const [json] = await this.#journal.read(JOURNAL, [toJournalKey(kind, name)], Date.now);
    return json === undefined ? undefined : Number(json);
  }

  async writeJournal(kind: RecordKind, name: string, size = 1): Promise<void> {
    const change = { kind: "put", json: String(size), ttlMs: undefined, quota: UNLIMITED_QUOTA } as const;
    if (!this.isDryRun) await this.#journal.write(JOURNAL, toJournalKey(kind, name), change, Date.now);
  }

  /**
   * Imports the record that `name` identifies within `kind`. `planWrite` validates it and reads the target, and throws
   * a `SkipError` to skip it. The journal is written last, so `planWrite` must recognize a record that it has stored.
   */
  async importRecord(kind: RecordKind, name: string, planWrite: () => Promise<WritePlan>): Promise<void> {
    try {
      if ((await this.readJournal(kind, name)) !== undefined) return this.reporter.count(kind, "existing");
      const plan = await planWrite();
      if (plan !== "existing" && !this.isDryRun) await plan();
      await this.writeJournal(kind, name);
      this.reporter.count(kind, plan === "existing" ? "existing" : "imported");
    } catch (error) {
      this.reporter.skipOrRethrow(kind, name, error);
    }
  }
}
