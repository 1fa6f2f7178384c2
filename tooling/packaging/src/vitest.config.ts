import { defineConfig } from "vitest/config";
import preset from "../../preset/vitest.config.ts";

export default defineConfig({
  ...preset,
  test: {
    ...preset.test,
    include: ["tooling/packaging/checks/*.test.ts"],
    globalSetup: ["tooling/packaging/src/global-setup.ts"],
    testTimeout: 600_000,
  },
});
