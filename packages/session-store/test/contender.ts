// Another host. `patch` increments a counter; `create` blocks inside afterCreate.
import { setTimeout } from "node:timers/promises";
import { createSessions } from "@oc/session-store";
import { openDatabase } from "@oc/test-kit/open";

const [mode, location] = process.argv.slice(2);
const db = openDatabase(location);
const sessions = createSessions({ db });

if (mode === "create") {
  sessions.owners.registerHarness("owner", { id: "h" });
  await sessions.forPlugin({ id: "owner" }).createSessionEntry({
    key: "a",
    initialEntry: { agentHarnessId: "h" },
    afterCreate({ sessionId }) {
      console.log(sessionId);
      return setTimeout(600_000);
    },
  });
}

const fallbackEntry = { sessionId: "s", updatedAt: 1, n: 0 };
const update = ({ n }) => setTimeout(1, { n: n + 1 });
await Promise.all(
  Array.from({ length: 25 }, () => sessions.patchSessionEntry({ sessionKey: "agent:main:a", fallbackEntry, update })),
);
await db.close();
