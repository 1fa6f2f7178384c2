import { defineConfig } from "vitest/config";
import preset from "../../preset/vitest.config.ts";
import { TableReporter } from "./table-reporter.ts";

export default defineConfig({
  ...preset,
  test: {
    ...preset.test,
    include: ["tooling/corpus/checks/*.test.ts"],
    globalSetup: [],
    silent: "passed-only",
    reporters: ["default", new TableReporter()],
  },
});
