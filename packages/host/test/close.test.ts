import { silentLogger } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, test, vi } from "vitest";

async function startHost() {
  const database = openSqlite(":memory:");
  const closeDatabase = vi.spyOn(database, "close");
  const info = vi.fn();
  const host = await createHost({
    stateDir: createTempDirectory(),
    env: {},
    database,
    logger: { ...silentLogger, info },
  });
  const source =
    'export default (api) => api.registerService({ id: "s", start() {}, stop: () => api.logger.info("stopped") })';
  await host.load(writePlugin("p", source));
  await host.start();
  return { host, closeDatabase, info };
}

test("await using closes the host", async () => {
  const { host, closeDatabase } = await startHost();
  {
    await using _disposed = host;
  }
  expect(closeDatabase).toHaveBeenCalledOnce();
});

test.each(["channels", "agent", "sessions"])("a failure to close %s skips no other step", async (service) => {
  const { host, closeDatabase, info } = await startHost();
  const { close } = host.runtime[service];
  vi.spyOn(host.runtime[service], "close").mockImplementationOnce(async () => {
    await close();
    throw new Error("close failed");
  });
  await expect(host.close()).rejects.toThrow("close failed");
  expect(info).toHaveBeenCalledWith("[p] stopped", {});
  expect(closeDatabase).toHaveBeenCalledOnce();
});
