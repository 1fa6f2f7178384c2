import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { BenchError } from "./errors.ts";
import type { Group, Row } from "./group.ts";

export interface Selection {
  group: string;
  rows: Row[];
}

async function discoverGroups(): Promise<Selection[]> {
  const directory = new URL("groups/", import.meta.url);
  const files = readdirSync(directory).filter((file) => file.endsWith(".ts"));
  return Promise.all(
    files.sort().map(async (file) => {
      const { rows, usesDatabase }: Group = (await import(new URL(file, directory).href)).default;
      return { group: basename(file, ".ts"), rows: rows.map((row) => ({ usesDatabase, ...row })) };
    }),
  );
}

/** The rows that have one of these names, or whose group has. With no names, all of them. */
export async function selectRows(names: string[]): Promise<Selection[]> {
  const all = await discoverGroups();
  if (names.length === 0) return all;

  const known = all.map(({ group, rows }) => [group, ...rows.map(({ name }) => name)]);
  const unknown = names.find((name) => !known.flat().includes(name));
  if (unknown !== undefined) {
    const list = known.map(([group, ...rows]) => `  ${group}: ${rows.join(", ")}`).join("\n");
    throw new BenchError("BENCH_USAGE", `No group or row is called "${unknown}". These exist:\n${list}`);
  }
  return all
    .map(({ group, rows }) => ({
      group,
      rows: rows.filter(({ name }) => names.includes(group) || names.includes(name)),
    }))
    .filter(({ rows }) => rows.length > 0);
}
