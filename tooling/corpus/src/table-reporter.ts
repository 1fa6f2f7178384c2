// Writes the table of tested plugins in docs/compatibility.md, from the results of a complete run.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Reporter, TestCase, TestModule } from "vitest/node";
import versions from "../plugins.json" with { type: "json" };

const PAGE_PATH = join(import.meta.dirname, "../../../docs/compatibility.md");
const TABLE = /(?<=<!-- corpus:start -->\n)[\s\S]*?(?=<!-- corpus:end -->)/;
const HEADER = "| Plugin | Passed checks | No-op imports | Missing imports |\n| --- | --- | ---: | --- |\n";

/** `startPlugin` sets these on each test. */
type PluginMeta = { plugin?: keyof typeof versions; unsupported?: Record<"inert" | "missing", string[]> };

const getMeta = (test: TestCase): PluginMeta => test.meta() as PluginMeta;

function formatRow(plugin: keyof typeof versions, tests: TestCase[]): string {
  const { inert = [], missing = [] } = (tests[0] && getMeta(tests[0]).unsupported) ?? {};
  const checks = tests.map(({ name }) => name).join("; ");
  return `| \`${plugin}@${versions[plugin]}\` | ${checks} | ${inert.length} | ${missing.map((name) => `\`${name}\``).join(", ")} |\n`;
}

export class TableReporter implements Reporter {
  /** A filtered or failed run changes nothing. In CI, a page that is out of date fails the run. */
  onTestRunEnd(modules: readonly TestModule[], _errors: unknown, outcome: string): void {
    if (!process.env.OC_CORPUS_COMPLETE || outcome !== "passed") return;
    const tests = modules
      .toSorted((a, b) => a.moduleId.localeCompare(b.moduleId))
      .flatMap(({ children }) => [...children.allTests("passed")]);
    const testsByPlugin = Map.groupBy(tests, (test) => getMeta(test).plugin);
    const rows = [...testsByPlugin].flatMap(([plugin, pluginTests]) => (plugin ? formatRow(plugin, pluginTests) : []));
    const page = readFileSync(PAGE_PATH, "utf8");
    const updatedPage = page.replace(TABLE, () => HEADER + rows.sort().join(""));
    if (updatedPage === page) return;
    if (!process.env.CI) {
      writeFileSync(PAGE_PATH, updatedPage);
      return;
    }
    console.error(`The table in ${PAGE_PATH} is out of date. Run \`npm run test:corpus\` and commit the page`);
    process.exitCode = 1;
  }
}
