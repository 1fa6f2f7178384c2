import type { ColumnTypes } from "./dialect.ts";

/** Returns the statements that upgrade a schema by one version. */
export type Migration = (types: ColumnTypes) => string[];

/** The tables of one package, as a list of migrations. */
export interface SchemaDefinition {
  /** The schema's name, under which its version is stored. */
  area: string;
  /** Version N is the result of the first N migrations. A released migration never changes. */
  migrations: readonly Migration[];
  /** Other schemas whose tables this schema's operations access. They are migrated first. */
  requires?: readonly SchemaDefinition[];
  backup?: {
    /** By table, a SQL condition that selects the rows to omit from a backup. */
    omit?: Record<string, string>;
    /** Statements that run after a restore, to correct derived data for the omitted rows. */
    repair?: string[];
  };
}
