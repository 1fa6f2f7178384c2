import { createId, host, writeJournal } from "./journal.js";

const createBytes = (id) => Buffer.alloc(20_000, id);

/** Returns one write of each kind, which is journaled once it is acknowledged, and a function that reads them back. */
export function openWrites({ state, tasks, config }) {
  const keyed = state.openKeyedStore({ namespace: "async", maxEntries: 20_000 });
  const syncKeyed = state.openSyncKeyedStore({ namespace: "sync", maxEntries: 20_000 });
  const limits = { maxEntries: 20_000, maxBytesPerEntry: 20_000, maxBytesPerNamespace: 400_000_000 };
  const blobs = state.openBlobStore({ namespace: "blobs", ...limits });
  const flows = tasks.async.managedFlows.bindSession({ sessionKey: "agent:main:main" });
  let configRevision = 0;

  const writes = {
    async keyed() {
      const first = createId();
      const second = createId();
      await Promise.all([first, second].map((id) => keyed.register(id, id).then(() => writeJournal("keyed", { id }))));
    },
    async syncKeyed() {
      const id = createId();
      syncKeyed.register(id, id);
      writeJournal("keyed", { id });
    },
    async blob() {
      const id = createId();
      await blobs.register(id, createBytes(id), {});
      writeJournal("blob", { id });
    },
    async flow() {
      const { flowId: id, revision } = await flows.createManaged({ controllerId: "probe", goal: "Survive" });
      writeJournal("flow", { id, revision });
      const { applied, flow, code } = await flows.setWaiting({ flowId: id, expectedRevision: revision });
      // A flow reports a failed update as a result.
      if (!applied) return writeJournal("declined", { id, code });
      writeJournal("flow", { id, revision: flow.revision });
    },
    async config() {
      const revision = ++configRevision;
      const mutate = (draft) => void Object.assign(draft, { probe: { ...draft.probe, [host]: revision } });
      await config.mutateConfigFile({ afterWrite: { mode: "auto" }, mutate });
      writeJournal("config", { id: host, revision });
    },
  };

  async function read() {
    const intact = [];
    for (const { key } of await blobs.entries()) {
      if (createBytes(key).equals((await blobs.lookup(key)).bytes)) intact.push(key);
    }
    return {
      keyed: [...(await keyed.entries()), ...syncKeyed.entries()].map(({ value }) => value),
      blobs: intact,
      flows: Object.fromEntries((await flows.list()).map(({ flowId, revision }) => [flowId, revision])),
      config: config.current().probe ?? {},
    };
  }

  return { writes, read };
}
