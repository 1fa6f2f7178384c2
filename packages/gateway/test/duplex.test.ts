import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { createDataFrame, getRejection, READY, startDuplexFixture } from "./duplex-fixture.ts";

const MIB = 1024 * 1024;

/** Returns a handler that listens until it is cancelled, and the signals of its invocations. */
function createWaitingHandler() {
  const signals = [];
  function handle(_paramsJSON, io, { signal }) {
    signals.push(io?.signal ?? signal);
    io?.frames.onMessage(() => {});
    return new Promise(() => {});
  }
  return { signals, handle };
}

test("concurrent sends keep their order and boundaries in both directions", async () => {
  const { openChannel, startNode } = await startDuplexFixture();
  const messages = [0, 1, 8192, 8193, 16_384, MIB + 5].map((size) => new Uint8Array(randomBytes(size)));
  await startNode(async (paramsJSON, { frames }, { sessionKey }) => {
    const { promise, resolve } = Promise.withResolvers();
    let remaining = JSON.parse(paramsJSON);
    frames.onMessage((message) => {
      void frames.send(message);
      if (--remaining === 0) resolve();
    });
    await promise;
    return JSON.stringify(sessionKey);
  });
  const channel = await openChannel({ params: messages.length, sessionKey: "agent:main:main" });
  const received = [];
  channel.onMessage((message) => received.push(message.toHex()));
  await Promise.all(messages.map(channel.send));
  expect(await channel.closed).toMatchObject({ ok: true, command: "stream", payload: "agent:main:main" });
  expect(received).toEqual(messages.map((message) => message.toHex()));
  await expect(channel.send(messages[0])).rejects.toMatchObject({ details: { code: "DUPLEX_CLOSED" } });
  expect(() => channel.onMessage(() => {})).toThrow("closed");
});

test("the gateway sends OpenClaw's input and cancel events", async () => {
  const node = await (await startDuplexFixture()).connectRawNode();
  const { channel, id, nodeId } = await node.acceptChannel();
  await channel.send(Uint8Array.of(1, 2, 3));
  channel.close();
  channel.close();
  await expect(channel.closed).rejects.toMatchObject({ details: { code: "DUPLEX_CLOSED" } });
  await node.request("health");
  const payloadJSON = '{"v":1,"kind":"data","message":0,"index":0,"last":true,"data":"AQID"}';
  expect(node.listEvents("input")).toEqual([{ id, nodeId, seq: 0, payloadJSON }]);
  expect(node.listEvents("cancel")).toEqual([{ invokeId: id, nodeId }]);
});

test("openDuplex waits for the command's listener, and rejects if there is none", async () => {
  const { openChannel, startNode, call } = await startDuplexFixture();
  const started = Promise.withResolvers();
  await startNode((paramsJSON, io) => {
    if (paramsJSON === '"return"') return "{}";
    if (paramsJSON === '"send"') return io.frames.send(Uint8Array.of(1));
    if (paramsJSON === '"raw"') return io.emitChunk("text");
    started.resolve(io);
    return new Promise(() => {});
  });
  expect((await getRejection(openChannel({ params: "return" }))).details.code).toBe("DUPLEX_NOT_READY");
  await expect(openChannel({ params: "send" })).rejects.toThrow("onMessage before");
  await expect(openChannel({ params: "raw" })).rejects.toThrow("use io.frames");

  const onOpen = vi.fn();
  const opening = openChannel().then(onOpen);
  const io = await started.promise;
  await call("node.list");
  expect(onOpen).not.toHaveBeenCalled();
  io.frames.onMessage(() => {});
  await opening;
});

test("a command never runs in a mode that it does not declare, on either side", async () => {
  const { openChannel, nodes, startNode } = await startDuplexFixture();
  const handle = vi.fn((_paramsJSON, io) => JSON.stringify(io === undefined));
  await startNode(handle, { stream: undefined, either: "optional", unary: true });
  const invokeCommand = (command) => nodes.invoke({ nodeId: "mac", command });
  expect((await getRejection(invokeCommand("stream"))).details.code).toBe("DUPLEX_REQUIRED");
  expect((await getRejection(openChannel({ command: "unary" }))).details.code).toBe("DUPLEX_NOT_DECLARED");
  await expect(invokeCommand("unary")).rejects.toThrow("unary declares duplex");
  await expect(openChannel()).rejects.toThrow("stream does not declare duplex");
  expect(handle).not.toHaveBeenCalled();
  expect((await invokeCommand("either")).payload).toBe(true);
  await getRejection(openChannel({ command: "either" }));
  expect(handle).toHaveLastReturnedWith("false");
});

test.each([
  ["close()", ({ channel }) => channel.close(), "close() was called"],
  ["the caller's signal", ({ controller }) => controller.abort(new Error("enough")), "enough"],
  ["the timeout", ({ clock }) => clock.advance(1000), "TIMEOUT"],
  ["a disconnect", ({ node }) => node.stopNode(), "DISCONNECTED"],
  [
    "removing the device",
    async ({ call, nodes }) => call("device.pair.remove", { deviceId: (await nodes.list()).nodes[0].nodeId }),
    "DISCONNECTED",
  ],
  [
    "unloading the plugin",
    ({ changeConfig }) => changeConfig((config) => void Object.assign(config.plugins.entries.a, { enabled: false })),
    "was unloaded",
  ],
  ["closing the host", ({ host }) => host.close(), "the gateway is stopping"],
])("%s closes the channel and cancels the command", async (_name, act, message) => {
  const fixture = await startDuplexFixture();
  const { signals, handle } = createWaitingHandler();
  const node = await fixture.startNode(handle);
  const controller = new AbortController();
  const channel = await fixture.openChannel({ signal: controller.signal, timeoutMs: 1000 });
  await act({ ...fixture, node, channel, controller });
  await expect(channel.closed).rejects.toThrow(message);
  await vi.waitUntil(() => signals[0].aborted);
});

test("the signal of nodes.invoke cancels the command", async () => {
  const { nodes, startNode } = await startDuplexFixture();
  const { signals, handle } = createWaitingHandler();
  await startNode(handle);
  const controller = new AbortController();
  const rejection = getRejection(nodes.invoke({ nodeId: "mac", command: "unary", signal: controller.signal }));
  const signal = await vi.waitUntil(() => signals[0]);
  controller.abort("enough");
  expect(await rejection).toBe("enough");
  await vi.waitUntil(() => signal.aborted);
});

test("heartbeats keep an unlimited channel open", async () => {
  const { openChannel, startNode, clock, nodes } = await startDuplexFixture();
  await startNode((_paramsJSON, io) => (io ? createWaitingHandler().handle(null, io, {}) : "{}"));
  const channel = await openChannel({ timeoutMs: 0 });
  for (let step = 0; step < 10; step++) {
    await clock.advance(5000);
    await nodes.invoke({ nodeId: "mac", command: "unary" });
  }
  await expect(channel.send(Uint8Array.of(1))).resolves.toBeUndefined();
});

test("a node that sends nothing for 30 s times out", async () => {
  const { connectRawNode, clock } = await startDuplexFixture();
  const { channel } = await (await connectRawNode()).acceptChannel({ timeoutMs: 0 });
  await clock.advance(30_000);
  await expect(channel.closed).rejects.toMatchObject({ details: { nodeError: { code: "IDLE_TIMEOUT" } } });
});

test("messages wait for a listener, and closed waits for its calls", async () => {
  const node = await (await startDuplexFixture()).connectRawNode();
  const { channel, sendChunk, sendResult } = await node.acceptChannel();
  for (let index = 0; index < 8; index++) await sendChunk(createDataFrame(index, Uint8Array.of(index)));
  const received = [];
  const { promise, resolve } = Promise.withResolvers();
  const unsubscribe = channel.onMessage(([byte]) => received.push(byte) && promise);
  expect(received).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(() => channel.onMessage(() => {})).toThrow("only one");
  unsubscribe();
  await sendChunk(createDataFrame(8, Uint8Array.of(8)));
  expect(received).toHaveLength(8);
  channel.onMessage(([byte]) => received.push(byte));
  expect(received).toHaveLength(9);

  const onClosed = vi.fn();
  void channel.closed.then(onClosed);
  await sendResult();
  expect(onClosed).not.toHaveBeenCalled();
  resolve();
  expect((await channel.closed).payload).toBe(1);
});

test.each([
  ["nine messages without a listener", {}, Array(9).fill(1), undefined, "wait for a listener"],
  ["over 1 MiB without a listener", {}, [MIB, 1], undefined, "wait for a listener"],
  ["a slow listener", { maxMessageBytes: 10 }, [6, 5], () => new Promise(() => {}), "or 10 bytes"],
  [
    "a slow listener with a larger limit",
    { maxMessageBytes: 10, maxOutstandingDeliveryBytes: 20 },
    [10, 10, 1],
    () => new Promise(() => {}),
    "or 20 bytes",
  ],
  ["an oversized message", { maxMessageBytes: 10 }, [11], () => {}, "exceeds maxMessageBytes"],
  ["a listener that throws", {}, [1], () => JSON.parse("{"), "JSON"],
  ["a listener that rejects", {}, [1], () => Promise.reject(new Error("bug")), "bug"],
])("the channel closes after %s", async (_name, options, sizes, listener, message) => {
  const { openChannel, startNode } = await startDuplexFixture();
  const cancelled = Promise.withResolvers();
  await startNode((_paramsJSON, { frames, signal }) => {
    frames.onMessage(() => Promise.all(sizes.map((size) => frames.send(new Uint8Array(size)))));
    return once(signal, "abort").then(cancelled.resolve);
  });
  const channel = await openChannel(options);
  if (listener) channel.onMessage(listener);
  channel.send(new Uint8Array()).catch(() => {});
  await expect(channel.closed).rejects.toThrow(message);
  await cancelled.promise;
});

test("a slow listener on the node closes the channel", async () => {
  const { openChannel, startNode } = await startDuplexFixture();
  await startNode((_paramsJSON, { frames }) => new Promise(() => frames.onMessage(() => new Promise(() => {}))));
  const channel = await openChannel();
  for (let index = 0; index <= 10_000; index++) await channel.send(new Uint8Array()).catch(() => {});
  await expect(channel.closed).rejects.toThrow("whose listener has not settled exceed 10000 messages");
});

test("a send waits for a node that does not read, and the send queue is bounded", async () => {
  const fixture = await startDuplexFixture();
  const upstreams = [];
  const proxy = createServer((socket) => {
    const upstream = connect(fixture.host.gatewayPort(), "127.0.0.1").on("error", () => {});
    socket.on("error", () => {}).pipe(upstream);
    upstream.pipe(socket);
    upstreams.push(upstream);
    onTestFinished(() => void upstream.destroy());
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void proxy.close());
  await once(proxy, "listening");
  const node = await fixture.connectRawNode("mac", { url: `ws://127.0.0.1:${proxy.address().port}` });
  const { channel, sendChunk } = await node.acceptChannel();
  upstreams[0].pause();

  // Without backpressure, the gateway would drop the node at 50 MiB.
  const message = new Uint8Array(100 * 1024 * 1024);
  const sends = [channel.send(message), channel.send(message)].map(getRejection);
  await vi.waitUntil(() => upstreams[0].readableLength > 0);
  sendChunk("").catch(() => {});
  expect((await fixture.nodes.list()).nodes[0].connected).toBe(true);
  const error = await getRejection(channel.send(Uint8Array.of(1)));
  expect(error.details.code).toBe("DUPLEX_BUFFER_FULL");
  expect(await Promise.all([...sends, getRejection(channel.closed)])).toEqual([error, error, error]);
});

test("invalid options and messages are rejected, and the channel stays open", async () => {
  const { openChannel, connectRawNode } = await startDuplexFixture();
  const node = await connectRawNode();
  for (const options of [
    { maxMessageBytes: 0 },
    { maxMessageBytes: 100 * MIB + 1 },
    { maxMessageBytes: 10, maxOutstandingDeliveryBytes: 9 },
    { maxOutstandingDeliveryBytes: 100 * MIB + 1 },
    { timeoutMs: -1 },
  ])
    await expect(openChannel(options)).rejects.toThrow(Object.keys(options).at(-1));
  await expect(openChannel({ signal: AbortSignal.abort("early") })).rejects.toBe("early");
  const { channel } = await node.acceptChannel({ maxMessageBytes: 2 });
  for (const message of ["a", new Uint8Array(3)]) await expect(channel.send(message)).rejects.toThrow("at most 2");
  await channel.send(Buffer.from("ab"));
  expect(node.listEvents("request")).toHaveLength(1);
});

test("an invalid frame closes the channel", async () => {
  const node = await (await startDuplexFixture()).connectRawNode();
  const bytes = Uint8Array.of(1);
  for (const chunk of [
    "text",
    READY,
    createDataFrame(1, bytes),
    createDataFrame(0, bytes, { index: 1 }),
    createDataFrame(0, bytes, { v: 2 }),
    createDataFrame(0, bytes, { data: "!" }),
    createDataFrame(0, bytes, { last: false }),
    createDataFrame(0, bytes, { padding: " ".repeat(16_384) }),
    createDataFrame(0, new Uint8Array(8193)),
    createDataFrame(0, new Uint8Array(8192), { last: false }),
  ]) {
    const { channel, sendChunk, sendResult } = await node.acceptChannel();
    await sendChunk(chunk);
    await sendResult();
    await expect(channel.closed).rejects.toMatchObject({ details: { code: "DUPLEX_PROTOCOL_ERROR" } });
  }
});
