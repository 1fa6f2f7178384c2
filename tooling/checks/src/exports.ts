// `node --conditions=@oc/source exports.ts` fails if a recorded export was removed. `--record` records the current ones.
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const root = resolve(import.meta.dirname, "../../..");
const recordPath = join(import.meta.dirname, "../exports.txt");

/** Lists the exported types of `file`. They do not exist at run time, so they are read from the source. */
function listExportedTypes(file: string): string[] {
  const source = readFileSync(file, "utf8");
  const lists = [...source.matchAll(/^export (type )?\{([^}]*)\}/gm)].flatMap(([, allTypes, list = ""]) =>
    list.split(",").flatMap((item) => (allTypes || /\btype /.test(item) ? (/(\w+)\s*$/.exec(item)?.[1] ?? []) : [])),
  );
  const declared = [...source.matchAll(/^export (?:type|interface) (\w+)/gm)].map(([, name = ""]) => name);
  const inherited = [...source.matchAll(/^export (?:type )?\* from "(\.[^"]+)"/gm)].flatMap(([, path = ""]) =>
    listExportedTypes(resolve(dirname(file), path)),
  );
  return [...lists, ...declared, ...inherited];
}

/** Returns one line for each export of each entry point, and for each SDK export that the host provides. */
async function listExports(): Promise<string[]> {
  const lines: string[] = [];
  for (const manifestPath of globSync(join(root, "packages/*/package.json"))) {
    const { name, exports = {} } = JSON.parse(readFileSync(manifestPath, "utf8"));
    for (const [subpath, target] of Object.entries<Record<string, string>>(exports)) {
      // An entry point without a source is a declaration file.
      if (!target["@oc/source"]) continue;
      const file = resolve(dirname(manifestPath), target["@oc/source"]);
      lines.push(
        ...[...Object.keys(await import(file)), ...listExportedTypes(file)].map(
          (exportName) => `${name}${subpath.slice(1)} ${exportName}`,
        ),
      );
    }
  }
  const { createRuntime } = await import("@oc/runtime");
  const { createSdk } = await import("@oc/openclaw-compat");
  const runtime = createRuntime({ stateDir: join(root, "node_modules/.cache/no-state"), env: {} });
  const sdk = createSdk({
    runtime,
    pluginRuntime: runtime.forPlugin({ id: "list" }),
    requireFile: () => undefined,
    addRoute: () => () => {},
    warn: () => {},
  });
  lines.push(...sdk.listNames().map((exportName) => `openclaw/plugin-sdk ${exportName}`));
  await runtime.close();
  return [...new Set(lines)].sort();
}

const current = await listExports();
if (process.argv.includes("--record")) writeFileSync(recordPath, `${current.join("\n")}\n`);
for (const line of readFileSync(recordPath, "utf8").trim().split("\n")) {
  if (current.includes(line)) continue;
  console.error(
    `No longer exported: ${line}. Add a changeset with the upgrade step and run \`npm run record-exports\``,
  );
  process.exitCode = 1;
}
