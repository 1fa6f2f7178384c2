import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { resolveConfigPath } from "@oc/config";
import { resolveStateDir, silentLogger } from "@oc/core";
import { openSqlite } from "@oc/db";
import type { LoadReport } from "@oc/host";
import { divertConsole, type OutputOptions, printResult } from "../output.ts";
import { withHost } from "../with-host.ts";

function formatReport({ id, registered, warnings, unsupported, ignored }: LoadReport): string {
  const kinds = Object.entries(registered).filter(([, names]) => names.length > 0);
  const sections: [string, string[]][] = [
    ["Registered", kinds.length > 0 ? kinds.map(([kind, names]) => `${kind}: ${names.join(", ")}`) : ["nothing"]],
    ["Warnings", warnings],
    ["Imports that are no-op stubs", unsupported.inert],
    ["Members that are ignored", ignored],
  ];
  const paragraphs = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [`${title}:`, ...lines].join("\n  "));
  return [`The plugin ${id} loads.`, ...paragraphs].join("\n\n");
}

/** Loads a plugin without starting it. It gets the real config, which it may need, and a temporary state directory. */
export async function checkPlugin(pluginPath: string, options: OutputOptions): Promise<void> {
  using directory = mkdtempDisposableSync(join(tmpdir(), "oc-check-"));
  divertConsole();
  const configPath = resolveConfigPath(resolveStateDir(process.env), process.env);
  const hostOptions = { stateDir: directory.path, configPath, database: openSqlite(":memory:"), logger: silentLogger };
  await withHost(hostOptions, async (host) => printResult(await host.load(pluginPath), options, formatReport));
}
