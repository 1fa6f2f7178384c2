/** The sections of the published results, with their groups. */
const GROUPS_BY_TOPIC: Record<string, string[]> = {
  "Start-up": ["startup", "discord", "commands"],
  "Turns and models": ["agent", "models", "skills", "telemetry", "durability", "gateway"],
  "Plugin state": ["keyed", "blobs", "lease", "tasks"],
  "Queues and jobs": ["ingress", "scheduler"],
  "Sessions and transcripts": ["sessions", "transcripts", "import"],
  Channels: ["channel"],
  "PostgreSQL over a network": ["network", "cluster"],
};

/** Groups `items` by topic, in the order above. A group without a topic is its own, last. */
export function groupByTopic<Item extends { group: string }>(items: Item[]): [topic: string, items: Item[]][] {
  const order = Object.values(GROUPS_BY_TOPIC).flat();
  const getRank = ({ group }: Item): number => (order.includes(group) ? order.indexOf(group) : order.length);
  const getTopic = ({ group }: Item): string =>
    Object.keys(GROUPS_BY_TOPIC).find((topic) => GROUPS_BY_TOPIC[topic]?.includes(group)) ?? group;
  return [
    ...Map.groupBy(
      items.toSorted((a, b) => getRank(a) - getRank(b)),
      getTopic,
    ),
  ];
}
