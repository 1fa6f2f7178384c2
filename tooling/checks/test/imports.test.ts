import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import { findImportCycles } from "../src/cycles.ts";
import { findLayerViolations } from "../src/layers.ts";

test("finds upward, undeclared and sideways imports", () => {
  const root = createTempDirectory({
    "packages/db/package.json": { dependencies: { "@oc/core": "*", "@oc/host": "*" } },
    "packages/db/src/a.ts": 'import "@oc/core"; await import("@oc/agent/tools"); export * from "../../core/src/a.ts";',
    "packages/stray/package.json": {},
  });
  expect(findLayerViolations(root).toSorted()).toEqual([
    "db depends on @oc/host, which is not below it",
    "db/src/a.ts imports ../../core/src/a.ts, which is not among its dependencies",
    "db/src/a.ts imports @oc/agent/tools, which is not among its dependencies",
    "stray is not listed in LAYER_ORDER",
  ]);
});

test("finds cycles between files and between directories, including type-only imports", () => {
  const root = createTempDirectory({
    "packages/files/src/a.ts": 'import type { B } from "./b.ts";',
    "packages/files/src/b.ts": 'export * from "./a.ts";',
    "packages/directories/src/http/serve.ts": 'import "../server/guard.ts";',
    "packages/directories/src/server/server.ts": 'await import("../http/routes.ts");',
    "packages/acyclic/src/index.ts": 'import "./sql/adapter.ts"; import "./errors.ts";',
    "packages/acyclic/src/sql/adapter.ts": 'import "../errors.ts";',
  });
  expect(findImportCycles(root)).toEqual([
    "Import cycle: packages/directories/src/http -> packages/directories/src/server -> packages/directories/src/http",
    "Import cycle: packages/files/src/a.ts -> packages/files/src/b.ts -> packages/files/src/a.ts",
  ]);
});
