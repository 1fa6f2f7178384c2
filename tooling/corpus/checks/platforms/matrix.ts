// Matrix users, on a mock homeserver or, if `OC_SYNAPSE` is the command that runs it, on Synapse.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { createTempDirectory, findFreePort } from "@oc/test-kit";
import { expect, onTestFinished } from "vitest";
import { startMockHomeserver } from "./matrix-homeserver.ts";
import { FILES } from "./mock-server.ts";

async function startSynapse(command) {
  const port = await findFreePort();
  const unlimited = { per_second: 1000, burst_count: 1000 };
  const directory = createTempDirectory({
    "signing.key": `ed25519 a_test ${randomBytes(32).toString("base64").replaceAll("=", "")}`,
    "homeserver.json": {
      server_name: "localhost",
      report_stats: false,
      signing_key_path: "signing.key",
      macaroon_secret_key: "secret",
      trusted_key_servers: [],
      database: { name: "sqlite3", args: { database: ":memory:" } },
      listeners: [{ port, type: "http", bind_addresses: ["127.0.0.1"], resources: [{ names: ["client"] }] }],
      enable_registration: true,
      enable_registration_without_verification: true,
      rc_message: unlimited,
      rc_registration: unlimited,
    },
  });
  const server = spawn(command, ["-c", join(directory, "homeserver.json")], { cwd: directory, stdio: "ignore" });
  onTestFinished(() => void server.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await expect.poll(async () => (await fetch(`${url}/health`)).ok, { timeout: 60_000 }).toBe(true);
  return url;
}

export async function startMatrix({ dmPolicy, streaming, onWrite }) {
  const url = await (process.env.OC_SYNAPSE ? startSynapse(process.env.OC_SYNAPSE) : startMockHomeserver(onWrite));
  const tokens = {};
  const toUserId = (name) => `@${name}:localhost`;

  async function callApi(user, method, path, body) {
    const headers = {
      ...(user && { authorization: `Bearer ${tokens[user]}` }),
      "content-type": body?.bytes ? body.type : "application/json",
    };
    const response = await fetch(`${url}/_matrix/${path}`, {
      method,
      headers,
      body: body?.bytes ?? JSON.stringify(body),
    });
    expect(response.status, path).toBe(200);
    return response.headers.get("content-type") === "image/png"
      ? Buffer.from(await response.arrayBuffer())
      : response.json();
  }

  async function createRoom(...members) {
    const { room_id } = await callApi(members[0], "POST", "client/v3/createRoom", { preset: "public_chat" });
    for (const member of members.slice(1)) await callApi(member, "POST", `client/v3/join/${room_id}`, {});
    return room_id;
  }

  for (const username of ["bot", "bot2", "ada", "eve"])
    tokens[username] = (
      await callApi(undefined, "POST", "client/v3/register", {
        username,
        password: "password",
        auth: { type: "m.login.dummy" },
      })
    ).access_token;
  const rooms = {
    ada: await createRoom("ada", "bot"),
    eve: await createRoom("eve", "bot"),
    room: await createRoom("ada", "eve", "bot"),
    bot2: await createRoom("ada", "bot2"),
  };
  await callApi("bot", "PUT", `client/v3/user/${toUserId("bot")}/account_data/m.direct`, {
    [toUserId("ada")]: [rooms.ada],
    [toUserId("eve")]: [rooms.eve],
  });
  await callApi("bot2", "PUT", `client/v3/user/${toUserId("bot2")}/account_data/m.direct`, {
    [toUserId("ada")]: [rooms.bot2],
  });

  async function sendEvent({ from, inRoom, bot }, type, content) {
    const path = `client/v3/rooms/${rooms[inRoom ? "room" : (bot ?? from)]}/send/${type}/${crypto.randomUUID()}`;
    return (await callApi(from, "PUT", path, content)).event_id;
  }

  /** Returns the bot's messages in `chat`, with its edits and redactions applied. */
  async function listRoomMessages(chat) {
    const bot = chat === "bot2" ? chat : "bot";
    const { chunk } = await callApi(bot, "GET", `client/v3/rooms/${rooms[chat]}/messages?dir=f&limit=200`);
    const messages = new Map();
    for (const { event_id, type, content, redacts } of chunk.filter(({ sender }) => sender === toUserId(bot))) {
      const relation = content["m.relates_to"] ?? {};
      messages.delete(redacts);
      if (type !== "m.room.message" || content.body === undefined) continue;
      const image =
        content.url && (await callApi("bot", "GET", `client/v1/media/download/${content.url.slice("mxc://".length)}`));
      if (relation.rel_type === "m.replace")
        Object.assign(messages.get(relation.event_id) ?? {}, { text: content["m.new_content"].body });
      else
        messages.set(event_id, {
          id: event_id,
          bot,
          chat: chat === "bot2" ? "ada" : chat,
          text: content.body,
          html: content.formatted_body,
          thread: relation.event_id,
          image,
        });
    }
    return [...messages.values()];
  }

  return {
    config: {
      homeserver: url,
      userId: toUserId("bot"),
      accessToken: tokens.bot,
      network: { dangerouslyAllowPrivateNetwork: true },
      dm: { policy: dmPolicy, allowFrom: [toUserId("ada")] },
      groupPolicy: "allowlist",
      groupAllowFrom: [toUserId("ada")],
      groups: { [rooms.room]: { requireMention: true } },
      streaming,
    },
    mention: toUserId("bot"),
    /** The plugin ignores the messages from before its first sync. */
    waitsForConnection: true,
    listMessages: async () => (await Promise.all(Object.keys(rooms).map(listRoomMessages))).flat(),
    secondAccount: { userId: toUserId("bot2"), accessToken: tokens.bot2 },
    edit: ({ id, text, ...source }) =>
      sendEvent(source, "m.room.message", {
        msgtype: "m.text",
        body: `* ${text}`,
        "m.new_content": { msgtype: "m.text", body: text },
        "m.relates_to": { rel_type: "m.replace", event_id: id },
      }),
    react: ({ id, ...source }) =>
      sendEvent(source, "m.reaction", { "m.relates_to": { rel_type: "m.annotation", event_id: id, key: "tada" } }),
    async send({ text, thread, fileName, replyTo, ...source }) {
      const file = FILES[fileName];
      const upload = file && (await callApi(source.from, "POST", "media/v3/upload", file));
      const content = {
        body: text,
        msgtype: upload ? (file.type === "image/png" ? "m.image" : "m.file") : "m.text",
        ...(upload && { url: upload.content_uri, filename: fileName, info: { mimetype: file.type } }),
        ...((replyTo || text.includes(toUserId("bot"))) && { "m.mentions": { user_ids: [toUserId("bot")] } }),
        ...(thread && { "m.relates_to": { rel_type: "m.thread", event_id: thread } }),
        ...(replyTo && { "m.relates_to": { "m.in_reply_to": { event_id: replyTo } } }),
      };
      return sendEvent(source, "m.room.message", content);
    },
  };
}
