import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const TOKEN = "4242:test-token-of-the-mock";
export const BOT = { id: 4242, is_bot: true, first_name: "oc", username: "oc_bot" };
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const FILES = {
  large: { path: "photos/file_0.png", bytes: Buffer.from(PNG, "base64") },
  notes: { path: "documents/file_1.txt", bytes: Buffer.from("The door code is 4711") },
};

export const createApiError = (error_code, description, parameters) => ({ error_code, description, parameters });

/** grammY's multipart bodies have unquoted file names, which `Response.formData` rejects. */
const readFormFields = (body) =>
  Object.fromEntries([...body.matchAll(/name="(\w+)"\r\n\r\n(.*)/g)].map((match) => match.slice(1)));

/**
 * A mock of https://core.telegram.org/bots/api. It retains an update until a later `offset` confirms it, rejects
 * `getUpdates` while a webhook is set, and enforces the limits on a message's text and entities.
 */
export async function startBotApi() {
  const events = new EventEmitter();
  const state = { updates: [], sent: [], webhook: undefined, failures: {}, nextId: 1 };
  const methods = {
    getMe: () => BOT,
    getFile: ({ file_id }) => ({ file_id, file_path: FILES[file_id]?.path }),
    setWebhook: (params) => Boolean(Object.assign(state, { webhook: params })),
    deleteWebhook: () => Boolean(Object.assign(state, { webhook: undefined })),
    async getUpdates({ offset = 0 }) {
      if (state.webhook) throw createApiError(409, "Conflict: can't use getUpdates method while webhook is active");
      state.updates = state.updates.filter(({ update_id }) => update_id >= offset);
      if (state.updates.length === 0) await once(events, "update");
      return state.updates;
    },
    sendMessage(params) {
      const { text, entities = [] } = params;
      if (!text.trim()) throw createApiError(400, "Bad Request: message text is empty");
      if (text.length > 4096) throw createApiError(400, "Bad Request: message is too long");
      if (!text.isWellFormed()) throw createApiError(400, "Bad Request: text must be encoded in UTF-8");
      if (entities.some(({ offset, length }) => offset + length > text.length))
        throw createApiError(400, "Bad Request: entity ends after the end of the text");
      return { message_id: state.sent.push(params) };
    },
    sendPhoto(params) {
      if (params.caption?.length > 1024) throw createApiError(400, "Bad Request: message caption is too long");
      return { message_id: state.sent.push(params) };
    },
    sendDocument: ({ chat_id, document }) => ({ message_id: state.sent.push({ chat_id, document }) }),
  };

  const server = createServer(async (request, response) => {
    const file = Object.values(FILES).find(({ path }) => request.url === `/file/bot${TOKEN}/${path}`);
    if (file) return response.end(file.bytes);
    const method = request.url.replace(`/bot${TOKEN}/`, "");
    try {
      const body = await readText(request);
      const params = request.headers["content-type"]?.includes("multipart")
        ? readFormFields(body)
        : JSON.parse(body || "{}");
      const failure = methods[method] ? state.failures[method]?.shift() : createApiError(404, "Not Found");
      if (failure) throw failure;
      response.end(JSON.stringify({ ok: true, result: await methods[method](params) }));
    } catch (error) {
      response.writeHead(error.error_code ?? 500).end(JSON.stringify({ ok: false, ...error }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  /** Returns an update with a message from the user `userId`, by default in their private chat. */
  function createUpdate(userId, fields) {
    const id = state.nextId++;
    const from = { id: userId, is_bot: false, first_name: "Ada" };
    const chat = { id: userId, type: "private" };
    return { update_id: id, message: { message_id: id, date: Math.floor(Date.now() / 1000), from, chat, ...fields } };
  }

  function pushMessage(userId, fields) {
    state.updates.push(createUpdate(userId, fields));
    events.emit("update");
  }

  return { apiRoot: `http://127.0.0.1:${server.address().port}`, state, createUpdate, pushMessage };
}
