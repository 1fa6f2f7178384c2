import { defineConfig } from "vitest/config";
import preset from "../../preset/vitest.config.ts";
import { selectByRunMode } from "./run-mode.ts";

const TIMED_CHECKS = "tooling/faults/checks/{soak,stalls}.test.ts";
const { globalSetup, ...inherited } = preset.test ?? {};
const shared = {
  ...inherited,
  root: preset.root,
  // Some checks mostly wait for leases to expire.
  maxWorkers: selectByRunMode(3, 4),
  testTimeout: 180_000,
  expect: { poll: { timeout: 60_000, interval: 20 } },
};

export default defineConfig({
  root: preset.root,
  test: {
    globalSetup,
    reporters: ["verbose"],
    projects: [
      { test: { ...shared, name: "faults", include: ["tooling/faults/checks/*.test.ts"], exclude: [TIMED_CHECKS] } },
      // They time stalls, so they run last and alone.
      { test: { ...shared, name: "soak", include: [TIMED_CHECKS], maxWorkers: 1, sequence: { groupOrder: 1 } } },
    ],
  },
});
