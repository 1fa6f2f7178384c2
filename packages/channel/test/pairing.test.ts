import { createSqlPairingAdapter } from "@oc/channel";
import { testPairingAdapter } from "@oc/channel/conformance";
import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createTestHost } from "./create-test-host.ts";

const channel = "irc";

describeEngines((engine) => {
  testPairingAdapter({ test, createAdapter: async () => createSqlPairingAdapter((await engine.create()).open()) });

  test("grants nothing until the operator approves, on any host", async () => {
    const database = await engine.create();
    const { pairing } = createTestHost({ database: database.open() });
    const operator = createTestHost({ database: database.open() });
    operator.registerChannel({ id: channel, pairing: { normalizeAllowEntry: (entry) => entry.toLowerCase() } });
    const { code } = await pairing.upsertPairingRequest({ channel: " IRC ", id: "Ada" });
    expect(code).toMatch(/^[A-HJ-NP-Z2-9]{8}$/);
    expect(pairing.buildPairingReply({ channel, idLine: "You: Ada", code })).toContain(
      `oc pairing approve irc ${code}`,
    );
    expect(await pairing.upsertPairingRequest({ channel, id: "Ada", meta: { a: "1", b: " " } })).toEqual({
      code,
      created: false,
    });
    expect(await pairing.readAllowFromStore({ channel })).toEqual([]);

    const { approve } = operator.runtime.channels.pairing;
    expect(await approve({ channel, code, accountId: "other" })).toBeUndefined();
    expect((await approve({ channel, code: code.toLowerCase() })).meta).toEqual({ a: "1" });
    expect(await pairing.readAllowFromStore({ channel, accountId: "" })).toEqual(["ada"]);
    expect(await operator.pairing.removeAllowFromStoreEntry({ channel, entry: "ADA" })).toEqual({
      changed: true,
      allowFrom: [],
    });
  });
});

test("retains three pending requests for an hour, and never stores a wildcard", async () => {
  const { pairing, runtime, clock } = createTestHost();
  const requestPairing = (id) => pairing.upsertPairingRequest({ channel, id });
  const [wildcard, second, , fourth] = await Promise.all(["*", 2, 3, 4].map(requestPairing));
  expect(fourth).toEqual({ code: "", created: false });
  await runtime.channels.pairing.approve({ channel, code: wildcard.code });
  await runtime.channels.pairing.dismiss({ channel, code: second.code });
  expect(await pairing.readAllowFromStore({ channel })).toEqual([]);
  await clock.advance(3_599_999);
  expect((await requestPairing(3)).created).toBe(false);
  await clock.advance(1);
  expect(await runtime.channels.pairing.list({ channel })).toEqual([]);
  await expect(requestPairing(" ")).rejects.toMatchObject({ code: "CHANNEL_INVALID_INPUT" });
  await expect(pairing.readAllowFromStore({ channel: "" })).rejects.toMatchObject({ code: "CHANNEL_INVALID_INPUT" });
});

test("does not store an id that the channel normalizes to a wildcard", async () => {
  const { pairing, runtime, registerChannel } = createTestHost();
  registerChannel({ id: channel, pairing: { normalizeAllowEntry: (entry) => entry.replace("irc:", "") } });
  const { code } = await pairing.upsertPairingRequest({ channel, id: "irc:*" });
  await runtime.channels.pairing.approve({ channel, code });
  expect(await pairing.readAllowFromStore({ channel })).toEqual([]);
});
