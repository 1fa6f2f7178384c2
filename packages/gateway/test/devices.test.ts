import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";
import { testDeviceAdapter } from "../src/conformance.ts";
import { createSqlDeviceAdapter } from "../src/index.ts";
import { createDeviceKey, startHost } from "./fixture.ts";

describeEngines((engine) => {
  testDeviceAdapter({ test, createAdapter: async () => createSqlDeviceAdapter((await engine.create()).open()) });

  test("a device token is valid on another host, for its device, role and scopes only, until it is removed", async () => {
    const database = await engine.create();
    const first = await startHost({ database: database.open() });
    const device = { deviceKey: createDeviceKey(), client: { id: "cli" }, scopes: ["operator.read"] };
    const token = (await first.connect(device)).auth.deviceToken;
    await first.host.close();
    expect(JSON.stringify(await database.sql("select json from gateway_device"))).not.toContain(token);

    const { connect, call } = await startHost({ database: database.open() });
    const withToken = (overrides) => connect({ ...device, auth: { token }, ...overrides });
    const client = await withToken();
    expect(client.auth).toEqual({ role: "operator", scopes: ["operator.read"], deviceToken: token });
    for (const other of [{ deviceKey: createDeviceKey() }, { deviceKey: undefined }, { role: "node" }]) {
      await expect(withToken(other)).rejects.toMatchObject({ details: { code: "AUTH_TOKEN_MISMATCH" } });
    }
    await expect(withToken({ scopes: ["operator.write"], client: {} })).rejects.toMatchObject({ code: "NOT_PAIRED" });

    await call("device.pair.remove", (await call("device.pair.list")).paired[0]);
    expect(await client.closed).toBe("device removed");
    await expect(withToken()).rejects.toThrow("mismatch");
  });
});
