import { systemClock } from "@oc/core";
import { describeEngines, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createTestHost } from "./create-test-host.ts";

const baseKey = "agent:main:chat:direct:userabc";

describeEngines((engine) => {
  async function createHost({ session = {}, database = undefined } = {}) {
    const model = await startModelServer(...Array(4).fill("ok"));
    database ??= await engine.create();
    const host = createTestHost({
      config: { ...model.config, session },
      database: database.open(),
      clock: systemClock,
    });

    /** Resolves to the requests that the model received for the message, as JSON. */
    async function sendMessage(id, Body, { channel = "chat", kind = "direct" } = {}) {
      const { cfg } = host;
      const route = host.routing.resolveAgentRoute({ cfg, channel, peer: { kind, id } });
      const addresses = { From: `${channel}:${id}`, To: `user:${id}`, SenderId: kind === "direct" ? id : "member" };
      await host.inbound.dispatch({
        cfg,
        channel,
        route,
        ctxPayload: { ...addresses, Body, Provider: channel, ChatType: kind, SessionKey: route.sessionKey },
        record: { updateLastRoute: { sessionKey: route.sessionKey, channel, to: addresses.To } },
        delivery: { deliver: async () => {} },
      });
      return model.requests
        .map(({ body }) => JSON.stringify(body.messages.slice(1)))
        .findLast((json) => json.includes(Body));
    }
    return { ...host, database, sendMessage, sessions: host.runtime.sessions };
  }

  test.each(["direct", "group"])("%s peers that differ in case have separate histories", async (kind) => {
    const { sendMessage } = await createHost();
    await sendMessage("UserAbC", "first-secret", { kind });
    expect(await sendMessage("userabc", "second-secret", { kind })).not.toContain("first-secret");
    const first = await sendMessage("UserAbC", "first-question", { kind });
    expect(first).toContain("first-secret");
    expect(first).not.toContain("second-secret");
    expect(await sendMessage("userabc", "second-question", { kind })).toContain("second-secret");
  });

  test("two hosts that receive the first messages at once assign different sessions", async () => {
    const first = await createHost();
    const second = await createHost({ database: first.database });
    await Promise.all([first.sendMessage("UserAbC", "first-secret"), second.sendMessage("userabc", "second-secret")]);
    expect(await first.sendMessage("userabc", "second-question")).not.toContain("first-secret");
    expect(await second.sendMessage("UserAbC", "first-question")).not.toContain("second-secret");
  });

  test("a session without peerIds keeps its key for its last peer, and its route", async () => {
    const { sendMessage, sessions, session } = await createHost();
    await sendMessage("UserAbC", "first-secret");
    await sessions.patchSessionEntry({ sessionKey: baseKey, update: () => ({ peerIds: undefined }) });
    expect(await sessions.get({ sessionKey: baseKey })).not.toHaveProperty("peerIds");

    expect(await sendMessage("userabc", "second-secret")).not.toContain("first-secret");
    await session.updateLastRoute({ sessionKey: baseKey, channel: "chat", to: "user:userabc" });
    expect(await sessions.get({ sessionKey: baseKey })).toMatchObject({
      peerIds: ["UserAbC"],
      delivery: { context: { to: "user:UserAbC" } },
    });
    expect(await sendMessage("UserAbC", "first-question")).toContain("first-secret");
  });

  test("a peer keeps its session when the other is reset or deleted", async () => {
    const { sendMessage, sessions } = await createHost();
    await sendMessage("UserAbC", "first-secret");
    await sessions.resetSession({ sessionKey: baseKey });
    await sendMessage("userabc", "second-secret");
    await sessions.deleteSessionEntry({ sessionKey: baseKey });
    expect(await sendMessage("userabc", "second-question")).toContain("second-secret");
    expect(await sendMessage("UserAbC", "first-question")).not.toContain("second-secret");
  });

  test("identityLinks joins a person's ids, but not an id that differs in case", async () => {
    const session = { dmScope: "per-peer", identityLinks: { ada: ["chat:UserAbC", "other:Lovelace"] } };
    const { sendMessage } = await createHost({ session });
    await sendMessage("UserAbC", "first-secret");
    expect(await sendMessage("Lovelace", "linked-question", { channel: "other" })).toContain("first-secret");
    expect(await sendMessage("userabc", "second-question")).not.toContain("first-secret");
  });

  test.each([
    ["irc", "Ada", undefined, true],
    ["chat", "Ada@example.com", undefined, true],
    ["chat", "Ada", true, true],
    ["irc", "Ada", false, false],
  ])(
    "on %s, %s with caseInsensitiveIds: %s shares a history: %s",
    async (channel, id, caseInsensitiveIds, expected) => {
      const { sendMessage, registerChannel } = await createHost();
      registerChannel({ id: channel, capabilities: { caseInsensitiveIds } });
      await sendMessage(id, "first-secret", { channel });
      expect((await sendMessage(id.toLowerCase(), "question", { channel })).includes("first-secret")).toBe(expected);
    },
  );
});
