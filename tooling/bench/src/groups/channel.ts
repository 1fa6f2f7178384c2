import { registerChannel, startChats } from "../chats.ts";
import type { Group, GrowthRow, Probe } from "../group.ts";
import { createInstantModelConfig } from "../instant-model.ts";
import { assertEqual, timeEach } from "../measure.ts";

type Channel = Probe["api"]["runtime"]["channel"];

const MB = 1_000_000;
const BINDINGS = 200;

const fill = (piece: string, length: number): string => piece.repeat(Math.ceil(length / piece.length));

const MARKDOWN = fill(
  `## A heading\n\n${"A sentence (with an aside) of ordinary prose, and `code` in it. ".repeat(6)}\n\n- one\n- two\n\n` +
    `\`\`\`ts\n${"const total = items.reduce((sum, item) => sum + item.price, 0);\n".repeat(12)}\`\`\`\n\n`,
  100_000,
);

function freeze<T>(value: T): T {
  if (typeof value === "object" && value) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

/** `getChatId` returns the id of the chat for each call. */
function measureRouting({ api }: Probe, getChatId: (index: number) => string, agentId: string): Promise<number> {
  const bindings = Array.from({ length: BINDINGS }, (_, index) => ({
    agentId: "ops",
    match: { channel: "irc", peer: { kind: "group", id: `room-${index}` } },
  }));
  const cfg = freeze({ agents: { list: [{ id: "main", default: true }, { id: "ops" }] }, bindings });
  const { resolveAgentRoute } = api.runtime.channel.routing;
  return timeEach((index) =>
    assertEqual(
      resolveAgentRoute({ cfg, channel: "irc", peer: { kind: "group", id: getChatId(index) } }).agentId,
      agentId,
    ),
  );
}

/** From `enqueue` to `deliver`, with `chatCount` chats that each send their next message after each reply. */
async function measureWholeTurns(probe: Probe, chatCount: number): Promise<number> {
  await using chats = await startChats([probe]);
  // Each chat ends after ten turns, so that the history does not grow with the speed.
  const round = async (index: number): Promise<void> =>
    void (await Promise.all(
      Array.from({ length: chatCount }, (_, chat) => chats.runTurn(`${chatCount}-${chat}-${Math.floor(index / 10)}`)),
    ));
  for (let index = -100 / chatCount; index < 0; index++) await round(index);
  return (await timeEach(round)) / chatCount;
}

const AWKWARD = { line: "x", backticks: "`", emoji: "👩‍👩‍👧" };
const TEXT_JOBS: Record<string, (channel: Channel, text: string) => unknown> = {
  chunk: ({ text: { chunkText, chunkMarkdownText } }, text) =>
    assertEqual(
      Math.min(chunkText(text, 4000).length, chunkMarkdownText(text, 4000).length) >= text.length / 4000,
      true,
    ),
  tables: ({ text: { convertMarkdownTables } }, text) =>
    assertEqual(convertMarkdownTables(`| a | b |\n| --- | --- |\n| 1 | ${text} |`, "code").startsWith("```"), true),
  mentions({ mentions }, text) {
    const regexes = mentions.buildMentionRegexes(
      { agents: { list: [{ id: "main", identity: { name: "Nova🌙" } }] } },
      "main",
    );
    assertEqual(mentions.matchesMentionPatterns(`${text} nova`, regexes), true);
  },
};

function createGrowthRow(job: string, work: (typeof TEXT_JOBS)[string], input: string, piece: string): GrowthRow {
  const measurePerMegabyte =
    (megabytes: number) =>
    async ({ api }: Probe) => {
      const text = fill(piece, megabytes * MB);
      return (await timeEach(() => void work(api.runtime.channel, text))) / megabytes;
    };
  return {
    name: `${job}-${input}-growth`,
    title: `Text, ${job}, only ${input}, per MB: 1 / 10 MB`,
    small: measurePerMegabyte(1),
    large: measurePerMegabyte(10),
  };
}

export default {
  config: createInstantModelConfig,
  register: registerChannel,
  rows: [
    {
      name: "chunk-markdown",
      title: "Chunk 100 KB of Markdown",
      target: 20,
      run: ({ api }) =>
        timeEach(() => assertEqual(api.runtime.channel.text.chunkMarkdownText(MARKDOWN, 4000).length > 25, true)),
      baseline: () => timeEach(() => assertEqual(MARKDOWN.split("\n").length > 25, true)),
    },
    {
      name: "route-known",
      title: "Route among 200 bindings, known chat",
      target: 1,
      run(probe) {
        const rooms = Array.from({ length: BINDINGS }, (_, index) => `room-${index}`);
        return measureRouting(probe, (index) => rooms[index % BINDINGS] as string, "ops");
      },
      baseline() {
        const rooms = Array.from({ length: BINDINGS }, (_, index) => `room-${index}`);
        const agents = new Map(rooms.map((room) => [`irc:group:${room}`, "ops"]));
        return timeEach((index) => assertEqual(agents.get(`irc:group:${rooms[index % BINDINGS]}`), "ops"));
      },
    },
    {
      name: "route-new",
      title: "Route among 200 bindings, new chat",
      target: 3,
      run: (probe) => measureRouting(probe, (index) => `new-${index}`, "main"),
    },
    {
      name: "turn-whole",
      title: "A whole turn, from enqueue to delivery",
      usesDatabase: true,
      run: (probe) => measureWholeTurns(probe, 1),
    },
    {
      name: "turn-whole-many",
      title: "A whole turn, 20 chats at once",
      usesDatabase: true,
      run: (probe) => measureWholeTurns(probe, 20),
    },
    ...Object.entries(TEXT_JOBS).flatMap(([job, work]) =>
      Object.entries(AWKWARD).map(([input, piece]) => createGrowthRow(job, work, input, piece)),
    ),
  ],
} satisfies Group;
