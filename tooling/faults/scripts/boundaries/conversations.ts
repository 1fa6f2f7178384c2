import { createList, createText, createToolRegistration, KIB, MIB, SESSION_KEY, startHost } from "../boundary-host.ts";

const TOOL_CALL = { name: "fetch_data" };
/** A PNG of one pixel. Zero bytes may follow it. */
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJgggAA";

const defineResultBoundary = (limit, contextTokens) => ({
  limit,
  async attempt(size, directory) {
    const text = createText(size);
    const config = { agents: { defaults: { contextTokens } } };
    await using kit = await startHost(directory, {
      config,
      register: createToolRegistration([{ type: "text", text }]),
    });
    return (await kit.runTurn([TOOL_CALL])).text === text;
  },
});

/** Returns whether the next turn's request repeats all the images of a tool result. */
async function areImagesRepeated(directory, base64Lengths) {
  const images = base64Lengths.map((length) => ({
    type: "image",
    mimeType: "image/png",
    data: PIXEL.padEnd(length, "A"),
  }));
  await using kit = await startHost(directory, { register: createToolRegistration(images) });
  await kit.runTurn([TOOL_CALL]);
  const blocks = (await kit.runTurn()).messages.flatMap(({ content }) => content);
  return blocks.filter(({ type }) => type === "image").length === images.length;
}

const defineJsonBoundary = (limit, createValue) => ({
  limit,
  code: "INVALID_REQUEST",
  async attempt(size, directory) {
    const register = (api) => api.session.state.registerSessionExtension({ namespace: "n", description: "State" });
    await using kit = await startHost(directory, { register });
    await kit.runTurn();
    const params = { key: SESSION_KEY, pluginId: "probe", namespace: "n", value: createValue(size) };
    return (await kit.callGateway("sessions.pluginPatch", params)).ok;
  },
});

export default {
  "tool result, in a window of 99,999": defineResultBoundary(16_000, 99_999),
  "tool result, in a window of 100,000": defineResultBoundary(32_000, 100_000),
  "repeated images": {
    limit: 20,
    attempt: (size, directory) =>
      areImagesRepeated(
        directory,
        createList(size, () => 0),
      ),
  },
  "repeated base64, in groups of 4 characters": {
    limit: (5 * MIB) / 4,
    attempt: (size, directory) => areImagesRepeated(directory, [MIB, size * 4 - MIB]),
  },
  "model calls of a turn": {
    limit: 100,
    code: "AGENT_TOO_MANY_CALLS",
    async attempt(size, directory) {
      await using kit = await startHost(directory, {
        register: createToolRegistration([{ type: "text", text: "ok" }]),
      });
      await kit.runTurn(createList(size - 1, (index) => ({ ...TOOL_CALL, arguments: { index } })));
      return kit.model.requests.length === size;
    },
  },
  "messages of chat.history": {
    limit: 1000,
    async attempt(size, directory) {
      await using kit = await startHost(directory);
      await kit.runTurn();
      const { sessionId } = await kit.callGateway("chat.history", { sessionKey: SESSION_KEY });
      const message = { role: "user", content: createText(KIB) };
      const events = createList(size, (index) => ({ type: "message", id: `event-${index}`, message }));
      await kit.host.runtime.transcripts.appendEvents({ sessionKey: SESSION_KEY, sessionId }, events);
      return (await kit.callGateway("chat.history", { sessionKey: SESSION_KEY, limit: size })).messages.length === size;
    },
  },
  "extension state size": defineJsonBoundary(256 * KIB, (size) => createText(size - '""'.length)),
  "extension state depth": defineJsonBoundary(32, (size) => JSON.parse(`${"[".repeat(size)}1${"]".repeat(size)}`)),
};
