import type { Group, Row, UncomparedRow } from "../group.ts";
import channel from "./channel.ts";
import ingress from "./ingress.ts";

/** Returns the workload of the row `name`, without its comparisons. */
function copyRow(name: string, title: string): UncomparedRow {
  const rows: Row[] = [...ingress.rows, ...channel.rows];
  const row = rows.find((candidate) => candidate.name === name);
  if (!row || !("run" in row)) throw new Error(`No timed row is called "${name}"`);
  return { name: `${name}-durable`, title, run: row.run };
}

/** Every other group runs with `storage.synchronous: "normal"`. These rows wait for the disk, as a host does by default. */
export default {
  config: async () => ({ ...(await channel.config()), storage: {} }),
  register: channel.register,
  rows: [
    copyRow("ingress-enqueue", "Enqueue, default durability"),
    copyRow("turn-whole", "A whole turn, default durability"),
    copyRow("turn-whole-many", "A whole turn, 20 chats at once, default durability"),
  ],
} satisfies Group;
