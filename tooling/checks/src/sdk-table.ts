// Generates the export table of `@oc/openclaw-compat` from its families. `--check` fails if the file is out of date.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { loadFamily, withLegacyAliases } from "@oc/openclaw-compat";
import { createRuntime } from "@oc/runtime";

const sourceDirectory = join(import.meta.dirname, "../../../packages/openclaw-compat/src");
const tablePath = join(sourceDirectory, "export-table.json");

await using runtime = createRuntime({
  stateDir: join(import.meta.dirname, "../node_modules/.cache/no-state"),
  env: {},
});
const pluginRuntime = withLegacyAliases(runtime.forPlugin({ id: "list" }));
const context = { runtime, pluginRuntime, requireFile: () => undefined, addRoute: () => () => {}, warn: () => {} };
const families = readdirSync(join(sourceDirectory, "families")).map((file) => basename(file, ".ts"));
const table = Object.fromEntries(
  families.sort().map((family) => [family, Object.keys(loadFamily(family, context)).sort()]),
);

const errors = [...Map.groupBy(Object.values(table).flat(), (name) => name)]
  .filter(([, occurrences]) => occurrences.length > 1)
  .map(([name]) => `${name} is in several families: ${families.filter((family) => table[family]?.includes(name))}`);
const json = `${JSON.stringify(table, null, 2)}\n`;
if (!process.argv.includes("--check")) writeFileSync(tablePath, json);
else if (readFileSync(tablePath, "utf8") !== json)
  errors.push(`${tablePath} is out of date. Run \`npm run sdk:table\``);
for (const error of errors) console.error(error);
process.exitCode = errors.length > 0 ? 1 : 0;
