// Uses each store in turn, and kills itself in the named schema's migration: after its tables, before its version.
import { createRuntime } from "@oc/runtime";
import { openDatabase } from "@oc/test-kit/open";
import { createId, writeJournal } from "../probe-plugin/journal.js";
import { openWrites } from "../probe-plugin/writes.js";

const [stateDir, location, fatalSchema] = process.argv.slice(2);
let armed = false;
let created = false;

function onStatement(sql) {
  created ||= armed && /^create table (?!if not exists oc_schema)/.test(sql);
  if (!created || !sql.startsWith('insert into "oc_schema"')) return;
  writeJournal("migrating");
  process.kill(process.pid, "SIGKILL");
}

const runtime = createRuntime({ stateDir, env: {}, database: openDatabase(location, { trace: onStatement }) });
const plugin = runtime.forPlugin({ id: "probe" });
const { keyed, blob, flow } = openWrites(plugin).writes;
const uses = {
  keyed,
  blob,
  flow,
  async ingress() {
    const id = createId();
    await plugin.state.openChannelIngressQueue().enqueue(id, { chat: "a", text: `<${id}>` }, { laneKey: "a" });
    writeJournal("accepted", { chat: "a", id });
  },
  lease: () => runtime.leases.withLock("any", {}, () => {}),
  session: () => runtime.sessions.ensureSessionEntry({ sessionKey: "agent:main:main" }),
};

for (const [schemaName, use] of Object.entries(uses)) {
  armed = schemaName === fatalSchema;
  await use();
}
await runtime.close();
