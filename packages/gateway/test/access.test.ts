import { once } from "node:events";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildConnectParams, createDeviceKey, openSocket, startHost } from "./fixture.ts";

const pairing = ["device", "node"].flatMap((subject) =>
  ["list", "approve", "reject"].map((verb) => `${subject}.pair.${verb}`),
);
const METHODS = {
  anyone: ["health"],
  operator: ["plugins.sessionAction"],
  node: ["node.invoke.progress", "node.invoke.result", "node.pluginTools.update"],
  read: [
    "chat.history",
    "sessions.list",
    "agents.list",
    "node.list",
    "plugins.uiDescriptors",
    "cron.get",
    "cron.list",
    "cron.runs",
    "cron.status",
  ],
  write: ["agent", "agent.wait", "chat.send", "chat.abort", "node.invoke", "wake"],
  admin: [
    "sessions.compact",
    "sessions.delete",
    "sessions.reset",
    "sessions.pluginPatch",
    "a.unscoped",
    "cron.add",
    "cron.update",
    "cron.remove",
    "cron.run",
  ],
  pairing: [...pairing, "device.pair.remove"],
  approvals: ["a.approvals", "plugin.approval.list", "plugin.approval.resolve"],
  "talk.secrets": ["a.secrets"],
};
const PERMITTED_GROUPS = {
  none: [],
  read: ["read"],
  write: ["read", "write"],
  pairing: ["pairing"],
  approvals: ["approvals"],
  "talk.secrets": ["talk.secrets"],
  admin: ["read", "write", "admin", "pairing", "approvals", "talk.secrets"],
};

test("every method, with every role and scope", async () => {
  const { connect, load, url } = await startHost();
  await load("a", (api) => {
    api.registerGatewayMethod("a.unscoped", () => 1);
    api.registerGatewayMethod("a.approvals", () => 1, { scope: "operator.approvals" });
    api.registerGatewayMethod("a.secrets", () => 1, { scope: "operator.talk.secrets" });
  });
  const hello = await (await openSocket(url)).request("connect", buildConnectParams());
  expect(hello.payload.features.methods.toSorted()).toEqual(Object.values(METHODS).flat().toSorted());

  for (const role of ["operator", "node"]) {
    for (const [grantedScope, permitted] of Object.entries(PERMITTED_GROUPS)) {
      const { request } = await connect({ role, scopes: [`operator.${grantedScope}`], deviceKey: createDeviceKey() });
      for (const [required, methods] of [...Object.entries(METHODS), ["admin", ["no.such.method"]]]) {
        let expected = /^(ok|INVALID_REQUEST (invalid \S+ params|unknown method))/;
        if (required !== "anyone" && (required === "node") !== (role === "node"))
          expected = /^INVALID_REQUEST unauthorized role/;
        else if (!["anyone", "operator", "node", ...permitted].includes(required))
          expected = new RegExp(`^FORBIDDEN missing scope: operator.${required}$`);
        for (const method of methods) {
          const outcome = await request(method).then(
            () => "ok",
            ({ code, message }) => `${code} ${message}`,
          );
          expect(outcome, `${role} with ${grantedScope} calls ${method}`).toMatch(expected);
        }
      }
    }
  }
});

const fields = [
  "sessionKey",
  "key",
  "nodeId",
  "command",
  "requestId",
  "deviceId",
  "runId",
  "limit",
  "agentId",
  "idempotencyKey",
  "attachments",
  "__proto__",
];
const params = fc.oneof(
  fc.jsonValue(),
  fc.dictionary(fc.constantFrom(...fields), fc.oneof(fc.jsonValue(), fc.string({ unit: "binary" }))),
);
const malformed = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.uint8Array(),
  fc.json(),
  fc.constant("[".repeat(50_000)),
  fc.record({ type: fc.constantFrom("req", "res", 1), id: fc.jsonValue(), method: fc.jsonValue() }).map(JSON.stringify),
);

test("each malformed frame after the handshake gets a response", async () => {
  const { ws, request } = await openSocket((await startHost()).url);
  await request("connect", buildConnectParams());
  const method = fc.constantFrom("connect", "constructor", ...Object.values(METHODS).flat());
  const call = fc.record({ type: fc.constant("req"), id: fc.constant("1"), method, params }).map(JSON.stringify);
  const respondsToFrame = fc.asyncProperty(fc.oneof(malformed, call), async (frame) => {
    ws.send(frame);
    expect(JSON.parse((await once(ws, "message"))[0])).toMatchObject({ type: "res", ok: expect.any(Boolean) });
  });
  await fc.assert(respondsToFrame, { seed: 8, numRuns: 600 });
});

test("a malformed first frame is rejected and closed, and the server continues", async () => {
  const { url, connect } = await startHost();
  const invalidConnect = fc
    .tuple(
      fc.constantFrom("client", "role", "scopes", "device", "minProtocol"),
      fc.dictionary(fc.string(), fc.jsonValue()),
    )
    .map(([key, value]) =>
      JSON.stringify({ type: "req", id: "1", method: "connect", params: buildConnectParams({ [key]: value }) }),
    );
  const rejectsFrame = fc.asyncProperty(fc.oneof(malformed, invalidConnect), async (frame) => {
    const { ws, closed, frames } = await openSocket(url);
    ws.send(frame);
    expect((await closed)[0]).toBe(1008);
    expect(frames[1].error.code).toBe("INVALID_REQUEST");
  });
  await fc.assert(rejectsFrame, { seed: 8, numRuns: 80 });
  expect(await (await connect()).request("health")).toMatchObject({ ok: true });
});
