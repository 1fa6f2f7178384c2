import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: resolve(import.meta.dirname, "../.."),
  test: {
    include: ["{packages,tooling,examples}/*/test/**/*.test.ts"],
    // Node itself loads the sources, so workers and module hooks behave as they do for users.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    execArgv: ["--conditions=@oc/source"],
    isolate: false,
    // The default leaves one core free, which is half of a small machine.
    maxWorkers: "100%",
    globalSetup: ["tooling/test-kit/src/global-setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 10 } },
  },
});
