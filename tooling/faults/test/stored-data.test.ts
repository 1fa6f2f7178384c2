// Every release must open the data of every previous one. Add a directory for a new format; never edit a released one.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { restoreBackup } from "@oc/db/backup";
import { schemas } from "@oc/runtime";
import { createTempDirectory, describeEngines } from "@oc/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";
import { openStores, readContents } from "../scripts/contents.ts";
import { auditDeployment, filterJournal, listUnrepliedIds } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { startModel } from "../src/model.ts";

const fixtures = join(import.meta.dirname, "../fixtures");

describe.for(readdirSync(fixtures))("%s", (format) => {
  const readFixture = (name) => gunzipSync(readFileSync(join(fixtures, format, `${name}.gz`)));

  /** Asserts that the data reads as it did when it was written, and that the stores accept new writes. */
  async function expectIntact(stateDir, database, engineName) {
    const stores = openStores(stateDir, database);
    onTestFinished(stores.runtime.close);
    const expected = JSON.parse(readFixture(`${engineName}.json`));
    expect(Object.keys(expected).filter((part) => Object.keys(expected[part]).length === 0)).toEqual([]);
    expect(await readContents(stores)).toMatchObject(expected);

    const { keyed, queue, runPrompt } = stores;
    await keyed.register("new", 1);
    expect(await keyed.count()).toBe(expected.keyed.length + 1);
    expect(await queue.claimNext()).toMatchObject({ id: "first", attempts: 1 });
    await runPrompt("And now?");
    expect((await readContents(stores)).events).toHaveLength(expected.events.length + 2);
  }

  describeEngines((engine) => {
    test("opens the database whole", async () => {
      if (engine.name === "sqlite")
        return expectIntact(createTempDirectory({ "state/oc.sqlite": readFixture("oc.sqlite") }), undefined, "sqlite");
      const database = await engine.create();
      await database.sql(readFixture("postgres.sql").toString());
      return expectIntact(createTempDirectory(), database.open(), "postgres");
    });

    test("replies to the turns that were pending, and does not run their tool again", async () => {
      const journal = JSON.parse(readFixture(`pending-turns.${engine.name}.json`));
      expect(listUnrepliedIds(journal)).toHaveLength(3);
      const database = await engine.create();
      const deployment = createDeployment({ model: await startModel(), location: database.location, journal });
      if (engine.name === "sqlite") {
        mkdirSync(join(deployment.stateDir, "state"));
        for (const name of ["oc.sqlite", "oc.sqlite-wal"])
          writeFileSync(join(deployment.stateDir, "state", name), readFixture(`pending-turns.${name}`));
      } else await database.sql(readFixture("pending-turns.postgres.sql").toString());

      await auditDeployment(await deployment.launch().waitFor("running"), journal);
      expect(filterJournal(journal, "tool")).toHaveLength(1);
      expect(filterJournal(journal, "statusReply")).toEqual([]);
    });

    test("restores the backup whole", async () => {
      const db = (await engine.create()).open();
      await restoreBackup(db, schemas, join(createTempDirectory({ backup: readFixture("backup.jsonl") }), "backup"));
      await expectIntact(createTempDirectory(), db, "sqlite");
    });
  });
});
