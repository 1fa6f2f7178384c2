import { defineSchema } from "@oc/db";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const schema = defineSchema({ area: "test", migrations: [] });
const pragma = schema.query((db) => db.selectFrom("pragma_synchronous").selectAll());

test.for([
  [{}, 1],
  [{ synchronous: "full" }, 2],
])("the config's storage %j sets SQLite's synchronous to %i", async ([storage, synchronous]) => {
  const runtime = createRuntime({ stateDir: createTempDirectory({ "openclaw.json": { storage } }), env: {} });
  onTestFinished(runtime.close);
  expect(await runtime.database.run(schema.read(() => pragma.first({}))())).toEqual({ synchronous });
});
