import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { getImageMetadata, resizeToJpeg } from "@oc/media";
import { expect, test, vi } from "vitest";
import { createTool, createToolCallReply, plugin, setUp } from "./setup.ts";

const MIB = 1024 * 1024;
const createImage = (index, length = 12) => ({
  type: "image",
  mimeType: "image/png",
  data: `IMG${String(index).padStart(3, "0")}`.padEnd(length, "A"),
});
const listImageIndexes = (value) => [...JSON.stringify(value).matchAll(/IMG(\d{3})/g)].map(([, index]) => +index);
const createRange = (start, end) => Array.from({ length: end - start }, (_, index) => start + index);

test("omits the oldest images in batches, between which a request extends the previous one", async () => {
  const { runAgent, getSentMessages, readStoredMessages } = await setUp(Array(34).fill("ok"));
  const changedIndexes = [];
  let prefix = "";
  for (const index of createRange(0, 34)) {
    await runAgent({ runId: `r${index}`, images: [createImage(index)] });
    const sent = JSON.stringify(getSentMessages());
    if (!sent.startsWith(prefix)) changedIndexes.push(index);
    prefix = sent.slice(0, -1);
  }
  expect(changedIndexes).toEqual([21, 32]);
  expect(listImageIndexes(getSentMessages())).toEqual(createRange(22, 34));
  expect(listImageIndexes(await readStoredMessages())).toEqual(createRange(0, 34));
});

test("sends every image of the new message, and repeats those within 5 MiB", async () => {
  const { runAgent, getSentMessages } = await setUp(["ok", "ok"]);
  await runAgent({ images: createRange(0, 3).map((index) => createImage(index, 2 * MIB)) });
  expect(listImageIndexes(getSentMessages())).toEqual([0, 1, 2]);
  await runAgent({ runId: "next" });
  expect(listImageIndexes(getSentMessages())).toEqual([1, 2]);
  expect(JSON.stringify(getSentMessages()).includes("An earlier image is omitted")).toBe(true);
});

test("limits the images of a turn's earlier tool results, but not of the latest one", async () => {
  const replies = [createToolCallReply("shot", { page: 1 }), createToolCallReply("shot", { page: 2 }), "ok"];
  const { runAgent, agent, model } = await setUp(replies);
  const results = [createRange(0, 22), [22]];
  agent.tools.register(
    plugin,
    createTool("shot", () => ({ content: results.shift().map((index) => createImage(index)) })),
  );
  await runAgent();
  expect(listImageIndexes(model.requests[1].body)).toEqual(createRange(0, 22));
  expect(listImageIndexes(model.requests[2].body)).toEqual(createRange(2, 23));
});

test("a running turn does not retain the images that it omits", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const measureHeap = () => {
    collectGarbage();
    return process.memoryUsage().heapUsed;
  };
  const { runAgent, agent, appendMessages } = await setUp(["ok", createToolCallReply("measure"), "ok"]);
  let heapDuringTurn = Infinity;
  agent.tools.register(
    plugin,
    createTool("measure", () => {
      heapDuringTurn = measureHeap();
      return { content: [] };
    }),
  );
  await runAgent({ sessionId: "warm-up" });
  for (const index of createRange(0, 60)) await appendMessages({ role: "user", content: [createImage(index, MIB)] });
  const heapBefore = measureHeap();
  await runAgent();
  expect((heapDuringTurn - heapBefore) / MIB).toBeLessThan(45);
});

test("sends an image within the vendors' limits, the same in each request, and stores the original", async () => {
  const { runAgent, getSentMessages, readStoredMessages } = await setUp(["ok", "ok"]);
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="30"/>';
  const data = (await resizeToJpeg(Buffer.from(svg))).toString("base64");
  const getSentUrl = () => getSentMessages()[0].content.at(-1).image_url.url;
  await runAgent({ images: [{ type: "image", mimeType: "image/jpeg", data }] });
  const url = getSentUrl();
  expect(await getImageMetadata(Buffer.from(url.split(",")[1], "base64"))).toEqual({ width: 2000, height: 20 });
  await runAgent();
  expect(getSentUrl()).toBe(url);
  expect((await readStoredMessages())[0].content.at(-1).data).toBe(data);
});

test("a turn loads only the images that it sends", async () => {
  const { runAgent, runtime, getSentMessages, appendMessages } = await setUp(["ok"]);
  for (const index of createRange(0, 30)) await appendMessages({ role: "user", content: [createImage(index)] });
  const readEvents = vi.spyOn(runtime.transcripts, "readActiveEvents");
  await runAgent();
  const loadedIndexes = listImageIndexes(readEvents.mock.settledResults).sort((a, b) => a - b);
  expect(loadedIndexes).toEqual(listImageIndexes(getSentMessages()));
  expect(loadedIndexes).toEqual(createRange(11, 30));
});
