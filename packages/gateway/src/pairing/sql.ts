import { type Database, defineSchema } from "@oc/db";
import type { DeviceAdapter } from "./port.ts";

type Row = { id: string; json: string };

export const schema = defineSchema<{ gateway_device: Row }>({
  area: "gateway",
  migrations: [({ text }) => [`create table gateway_device (id ${text} primary key, json ${text} not null)`]],
});

const findDevice = schema.query((db, { id }: { id: string }) =>
  db.selectFrom("gateway_device").select("json").where("id", "=", id),
);
const findAllDevices = schema.query((db, _: object) =>
  db.selectFrom("gateway_device").select(["id as deviceId", "json"]).orderBy("id"),
);
const insertDevice = schema.query((db, { id, json }: Row) =>
  db
    .insertInto("gateway_device")
    .values({ id, json })
    .onConflict((conflict) => conflict.doNothing()),
);
const updateDevice = schema.query((db, { id, json, expected }: Row & { expected: string }) =>
  db.updateTable("gateway_device").set({ json }).where("id", "=", id).where("json", "=", expected),
);
const deleteDevice = schema.query((db, { id, json }: Row) =>
  db.deleteFrom("gateway_device").where("id", "=", id).where("json", "=", json),
);

const readDevice = schema.read(function* (id: string) {
  return (yield* findDevice.first({ id }))?.json;
});

const listDevices = schema.read(() => findAllDevices.all({}));

const swapDevice = schema.write(function* (id: string, expected: string | undefined, json: string | undefined) {
  if (expected !== undefined) {
    if (json === undefined) return (yield* deleteDevice.run({ id, json: expected })) > 0;
    return (yield* updateDevice.run({ id, json, expected })) > 0;
  }
  if (json === undefined) return !(yield* findDevice.first({ id }));
  return (yield* insertDevice.run({ id, json })) > 0;
});

/** Creates the `DeviceAdapter` for SQLite and PostgreSQL. */
export function createSqlDeviceAdapter(db: Database): DeviceAdapter {
  return {
    read: (id) => db.run(readDevice(id)),
    list: () => db.run(listDevices()),
    swap: (id, expected, next) => db.run(swapDevice(id, expected, next)),
  };
}
