// A mock of Slack's Web API and of its Events API, over HTTP or in Socket Mode: https://docs.slack.dev/apis
import { createHmac } from "node:crypto";
import dns from "node:dns/promises";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished, vi } from "vitest";
import { postWhenReady } from "../harness.ts";
import { BotSockets, createFailure, createFileResponse, FILES, startMockServer } from "./mock-server.ts";

const SIGNING_SECRET = "signing-secret";
const FILE_HOST = "files.slack.com";

export const toId = (prefix, name) => `${prefix}0000${name.toUpperCase()}`;
const toName = (id) => id.slice(5).toLowerCase();

/** The plugin downloads only from Slack's own hosts, so `fetch` and DNS are replaced for that name. Nothing connects. */
function mockFileHost() {
  const { fetch } = globalThis;
  const { lookup } = dns;
  const spies = [
    vi
      .spyOn(dns, "lookup")
      .mockImplementation((host, options) =>
        host === FILE_HOST ? Promise.resolve([{ address: "93.184.216.34", family: 4 }]) : lookup(host, options),
      ),
    vi
      .spyOn(globalThis, "fetch")
      .mockImplementation(async (url, init) =>
        String(url).includes(FILE_HOST) ? createFileResponse(FILES[String(url).split("/").at(-1)]) : fetch(url, init),
      ),
  ];
  syncBuiltinESMExports();
  onTestFinished(() => {
    for (const spy of spies) spy.mockRestore();
    syncBuiltinESMExports();
  });
}

const wrapEvent = (event) => ({
  type: "event_callback",
  team_id: "T0001",
  api_app_id: "A0001",
  event_id: `Ev${event.event_ts}`,
  event,
});

/** Returns the `fetch` options of a request of the Events API. */
export function signEvent(payload) {
  const body = JSON.stringify(payload);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    "content-type": "application/json",
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": `v0=${createHmac("sha256", SIGNING_SECRET).update(`v0:${timestamp}:${body}`).digest("hex")}`,
  };
  return { method: "POST", body, headers };
}

/** `onWrite` receives each new or edited message first, and may return the error or HTTP status with which Slack rejects it. */
export async function startSlack({ dmPolicy, streaming, usesSocket, onWrite }) {
  const messages = new Map();
  const payloads = new Map();
  const sockets = new BotSockets();
  let messageCount = 0;
  let upload: Buffer;
  const createTimestamp = () => `${Math.floor(Date.now() / 1000)}.${String(++messageCount).padStart(6, "0")}`;

  function postMessage({ channel, text = "", thread_ts, bot }, image) {
    const ts = createTimestamp();
    messages.set(ts, { id: ts, bot, chat: toName(channel), text, thread: thread_ts, image });
    return { ts, channel, message: { ts, text } };
  }

  const readStreamText = ({ markdown_text = "", chunks = "[]" }) =>
    markdown_text +
    JSON.parse(chunks)
      .map(({ text = "" }) => text)
      .join("");

  function appendToStream(body) {
    messages.get(body.ts).text += readStreamText(body);
    return { ts: body.ts };
  }

  function createEvent({ from, text, inRoom, thread, fileName }) {
    const ts = createTimestamp();
    const file = {
      id: "F0002",
      name: fileName,
      mimetype: FILES[fileName]?.type,
      url_private_download: `https://${FILE_HOST}/${fileName}`,
    };
    const event = {
      type: "message",
      ...(inRoom
        ? { channel: toId("C", "room"), channel_type: "channel" }
        : { channel: toId("D", from), channel_type: "im" }),
      ...(fileName && { subtype: "file_share", files: [file] }),
      user: toId("U", from),
      text,
      ts,
      event_ts: ts,
      thread_ts: thread,
      ...(messages.has(thread) && { parent_user_id: toId("U", "bot") }),
    };
    return wrapEvent(event);
  }

  async function deliverEvent(payload, gatewayUrl, bot = "bot") {
    if (usesSocket) return sockets.send(bot, { type: "events_api", envelope_id: crypto.randomUUID(), payload });
    const { body, headers } = signEvent(payload);
    await postWhenReady(`${gatewayUrl}/slack/${bot === "bot" ? "events" : bot}`, body, headers);
  }

  const methods = {
    "auth.test": ({ bot }) => ({ user_id: toId("U", bot), bot_id: toId("B", bot), team_id: "T0001", app_id: "A0001" }),
    "users.info": ({ user }) => ({ user: { id: user, name: toName(user), profile: {} } }),
    "conversations.info": ({ channel }) => ({
      channel: { id: channel, name: toName(channel), is_im: channel[0] === "D", is_channel: channel[0] === "C" },
    }),
    "conversations.open": ({ users }) => ({ channel: { id: toId("D", toName(users)) } }),
    "conversations.replies": () => ({ messages: [] }),
    "conversations.history": () => ({ messages: [] }),
    "chat.postMessage": postMessage,
    "chat.startStream": (body) => postMessage({ ...body, text: readStreamText(body) }),
    "chat.appendStream": appendToStream,
    "chat.stopStream": appendToStream,
    "apps.connections.open": () => ({ url: url.replace("http", "ws") }),
    "chat.update": ({ ts, text }) => Object.assign(messages.get(ts), { text }) && { ts },
    "chat.delete": ({ ts }) => messages.delete(ts) && { ts },
    "files.getUploadURLExternal": () => ({ upload_url: `${url}/upload`, file_id: "F0001" }),
    "files.completeUploadExternal": ({ channel_id, initial_comment }) =>
      postMessage({ channel: channel_id, text: initial_comment }, upload) && { files: [{ id: "F0001" }] },
  };
  const url = await startMockServer(
    {
      "POST /api/:method"({ method, body, headers }) {
        const isWrite = method === "chat.postMessage" || method === "chat.update";
        const error = isWrite && onWrite?.({ chat: toName(body.channel), text: body.text });
        if (typeof error === "number") return createFailure(error, { ok: false, error: "ratelimited" });
        const bot = (body.token ?? headers.authorization).split("-")[1];
        return error ? { ok: false, error } : { ok: true, ...methods[method]?.({ ...body, bot }) };
      },
      "POST /response/:channel": ({ channel, body }) => postMessage({ ...body, channel }),
      "POST /upload"({ bytes }) {
        upload = bytes;
        return {};
      },
    },
    (socket) => {
      socket.send(JSON.stringify({ type: "hello", num_connections: 1 }));
      sockets.add("bot", socket);
    },
  );
  const apiUrl = `${url}/api/`;
  vi.stubEnv("SLACK_API_URL", apiUrl);
  mockFileHost();

  return {
    config: {
      mode: usesSocket ? "socket" : "http",
      appToken: "xapp-1-A0001-token",
      botToken: "xoxb-bot",
      slashCommand: { enabled: true, name: "oc" },
      signingSecret: SIGNING_SECRET,
      dmPolicy,
      allowFrom: [toId("U", "ada")],
      groupPolicy: "allowlist",
      channels: { [toId("C", "room")]: { requireMention: true, users: [toId("U", "ada")] } },
      streaming,
    },
    mention: `<@${toId("U", "bot")}>`,
    listMessages: () => [...messages.values()],
    apiUrl,
    createEvent,
    secondAccount: { botToken: "xoxb-bot2", webhookPath: "/slack/bot2" },
    disconnect: sockets.disconnect,
    redeliver: (id, gatewayUrl) => deliverEvent(payloads.get(id), gatewayUrl),
    edit({ id, text }, gatewayUrl) {
      const { channel, channel_type, ...previous_message } = payloads.get(id).event;
      const ts = createTimestamp();
      const message = { ...previous_message, text, edited: { user: previous_message.user, ts } };
      const event = { type: "message", subtype: "message_changed", channel, channel_type, ts, event_ts: ts };
      return deliverEvent(wrapEvent({ ...event, message, previous_message }), gatewayUrl);
    },
    react({ from, id, inRoom }, gatewayUrl) {
      const item = { type: "message", channel: inRoom ? toId("C", "room") : toId("D", from), ts: id };
      const event = { type: "reaction_added", user: toId("U", from), reaction: "tada", item_user: toId("U", "bot") };
      return deliverEvent(wrapEvent({ ...event, item, event_ts: createTimestamp() }), gatewayUrl);
    },
    async send(message, gatewayUrl) {
      const payload = createEvent(message);
      payloads.set(payload.event.ts, payload);
      await deliverEvent(payload, gatewayUrl, message.bot);
      // An app that subscribes to both receives a mention as two events.
      if (message.inRoom && message.text.includes(toId("U", "bot"))) {
        const event = { ...payload.event, type: "app_mention" };
        await deliverEvent({ ...payload, event_id: `${payload.event_id}M`, event }, gatewayUrl);
      }
      return payload.event.ts;
    },
    /** It requires `usesSocket`. */
    sendSlashCommand({ from, name, inRoom }) {
      const channel_id = inRoom ? toId("C", "room") : toId("D", from);
      const payload = {
        command: "/oc",
        text: `/${name}`,
        team_id: "T0001",
        api_app_id: "A0001",
        channel_id,
        channel_name: inRoom ? "room" : "directmessage",
        user_id: toId("U", from),
        user_name: from,
        trigger_id: createTimestamp(),
        response_url: `${url}/response/${channel_id}`,
      };
      return sockets.send("bot", { type: "slash_commands", envelope_id: crypto.randomUUID(), payload });
    },
  };
}
