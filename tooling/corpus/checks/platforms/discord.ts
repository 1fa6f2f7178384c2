// A mock of Discord's REST API v10 and Gateway: https://discord.com/developers/docs
import { vi } from "vitest";
import { BotSockets, createFailure, createFileResponse, FILES, startMockServer } from "./mock-server.ts";

const toSnowflake = (number) => String(10n ** 17n + BigInt(number));
const USER_IDS = { bot: toSnowflake(1), ada: toSnowflake(2), eve: toSnowflake(3), bot2: toSnowflake(4) };
const CHANNEL_IDS = { room: toSnowflake(11), ada: toSnowflake(12), eve: toSnowflake(13), thread: toSnowflake(14) };
const GUILD = { id: toSnowflake(20), name: "Guild", roles: [], channels: [] };

const findName = (ids, id) => Object.keys(ids).find((name) => ids[name] === id);
const toUser = (name) => ({ id: USER_IDS[name], username: name, discriminator: "0", bot: name.startsWith("bot") });
const toToken = (bot) => `${btoa(USER_IDS[bot]).replaceAll("=", "")}.timestamp.signature`;
const findBot = (authorization = "") => (authorization.endsWith(toToken("bot2")) ? "bot2" : "bot");
const RATE_LIMIT_BODY = { message: "You are being rate limited.", retry_after: 0.05, global: false };

function toChannel(id) {
  const name = findName(CHANNEL_IDS, id);
  if (name === "room") return { id, type: 0, name, guild_id: GUILD.id };
  if (name === "thread") return { id, type: 11, name, guild_id: GUILD.id, parent_id: CHANNEL_IDS.room };
  return name && { id, type: 1, recipients: [toUser(name)] };
}

export async function startDiscord({ dmPolicy, streaming, onWrite }) {
  const messages = new Map();
  const inboundMessages = new Map();
  const sockets = new BotSockets();
  const commands = [];
  let sequence = 100;

  async function createMessage(channelId, body, headers = {}) {
    const failure = createFailure(onWrite?.(), RATE_LIMIT_BODY);
    if (failure) return failure;
    const id = toSnowflake(++sequence);
    const { content = "" } = body.payload_json ? JSON.parse(body.payload_json) : body;
    const name = findName(CHANNEL_IDS, channelId);
    const image = body["files[0]"] && Buffer.from(await body["files[0]"].arrayBuffer());
    messages.set(id, {
      chat: name === "thread" ? "room" : name,
      thread: name === "thread" ? channelId : undefined,
      text: content,
      image,
      id,
      bot: findBot(headers.authorization),
    });
    return { id, channel_id: channelId, content };
  }

  const toBotMessage = (id) =>
    messages.has(id) && { id, type: 0, author: toUser("bot"), content: messages.get(id).text };

  const sendEvent = (t, d, bot = "bot") => sockets.send(bot, { op: 0, s: ++sequence, t, d });
  const url = await startMockServer(
    {
      "GET /api/v10/gateway/bot": () => ({
        url: url.replace("http", "ws"),
        shards: 1,
        session_start_limit: { total: 1000, remaining: 1000, reset_after: 1, max_concurrency: 1 },
      }),
      "GET /api/v10/users/@me": ({ headers }) => toUser(findBot(headers.authorization)),
      "GET /api/v10/users/@me/guilds": () => [GUILD],
      "GET /api/v10/oauth2/applications/@me": () => ({ id: USER_IDS.bot, flags: 1 << 18 }),
      "GET /api/v10/applications/:id/commands": () => [],
      "PUT /api/v10/applications/:id/commands": ({ body }) => commands.push(...body) && body,
      "POST /api/v10/applications/:id/commands": ({ body }) =>
        commands.push(body) && { id: toSnowflake(++sequence), ...body },
      "POST /api/v10/users/@me/channels": ({ body }) => toChannel(CHANNEL_IDS[findName(USER_IDS, body.recipient_id)]),
      "GET /api/v10/guilds/:id": () => GUILD,
      "GET /api/v10/channels/:id": ({ id }) => toChannel(id),
      "POST /api/v10/channels/:id/typing": () => ({}),
      "GET /api/v10/channels/:id/messages": () => [],
      "GET /api/v10/channels/:channelId/messages/:id": ({ id }) => inboundMessages.get(id) ?? toBotMessage(id),
      "POST /api/v10/channels/:id/messages": ({ id, body, headers }) => createMessage(id, body, headers),
      "PATCH /api/v10/channels/:channelId/messages/:id": ({ id, body }) =>
        createFailure(onWrite?.(), RATE_LIMIT_BODY) ??
        (Object.assign(messages.get(id), { text: body.content }) && { id }),
      "DELETE /api/v10/channels/:channelId/messages/:id": ({ id }) => messages.delete(id) && {},
      "PUT /api/v10/channels/:channelId/messages/:id/reactions/*": () => ({}),
      // The interaction's token is the id of its channel.
      "POST /api/v10/interactions/:id/:token/callback": ({ token, body }) =>
        body.type === 4 ? createMessage(token, body.data) : {},
      "POST /api/v10/webhooks/:id/:token": ({ token, body }) => createMessage(token, body),
      "PATCH /api/v10/webhooks/:id/:token/messages/*": ({ token, body }) => createMessage(token, body),
      "GET /attachments/:name": ({ name }) => createFileResponse(FILES[name]),
    },
    (socket) => {
      socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: 45_000 } }));
      socket.on("message", (data) => {
        const { op, d } = JSON.parse(data);
        if (op === 1) socket.send(JSON.stringify({ op: 11 }));
        if (op !== 2 && op !== 6) return;
        const bot = findBot(d.token);
        const session = {
          v: 10,
          user: toUser(bot),
          guilds: [],
          session_id: "session",
          resume_gateway_url: url.replace("http", "ws"),
          application: { id: USER_IDS[bot] },
        };
        socket.send(JSON.stringify({ op: 0, s: ++sequence, t: op === 2 ? "READY" : "RESUMED", d: session }));
        sockets.add(bot, socket);
      });
    },
  );
  vi.stubEnv("DISCORD_API_URL", `${url}/api/v10`);

  return {
    config: {
      token: toToken("bot"),
      voice: { enabled: false },
      dmPolicy,
      allowFrom: [USER_IDS.ada],
      groupPolicy: "allowlist",
      guilds: { [GUILD.id]: { requireMention: true, users: [USER_IDS.ada] } },
      streaming,
    },
    secondAccount: { token: toToken("bot2") },
    disconnect: sockets.disconnect,
    redeliver: (id) => sendEvent("MESSAGE_CREATE", inboundMessages.get(id)),
    edit: ({ id, text }) =>
      sendEvent("MESSAGE_UPDATE", {
        ...inboundMessages.get(id),
        content: text,
        edited_timestamp: new Date().toISOString(),
      }),
    react: ({ from, id, inRoom }) =>
      sendEvent("MESSAGE_REACTION_ADD", {
        user_id: USER_IDS[from],
        channel_id: CHANNEL_IDS[inRoom ? "room" : from],
        ...(inRoom && { guild_id: GUILD.id, member: { user: toUser(from), roles: [] } }),
        message_id: id,
        message_author_id: USER_IDS.bot,
        emoji: { id: null, name: "tada" },
      }),
    mention: `<@${USER_IDS.bot}>`,
    listMessages: () => [...messages.values()],
    listCommands: () => commands.map(({ name }) => name),
    createThread: () => CHANNEL_IDS.thread,
    async send({ from, text, inRoom, thread, fileName, replyTo, bot }) {
      const id = toSnowflake(++sequence);
      const message = {
        id,
        type: replyTo ? 19 : 0,
        ...(replyTo && { message_reference: { message_id: replyTo }, referenced_message: toBotMessage(replyTo) }),
        channel_id: thread ?? CHANNEL_IDS[inRoom ? "room" : from],
        ...(inRoom && { guild_id: GUILD.id, member: { roles: [] } }),
        author: toUser(from),
        content: text,
        timestamp: new Date().toISOString(),
        mentions: text.includes(USER_IDS.bot) ? [toUser("bot")] : [],
        mention_roles: [],
        mention_everyone: false,
        embeds: [],
        attachments: fileName
          ? [
              {
                id,
                filename: fileName,
                content_type: FILES[fileName].type,
                size: FILES[fileName].bytes.length,
                url: `${url}/attachments/${fileName}`,
              },
            ]
          : [],
      };
      inboundMessages.set(id, message);
      await sendEvent("MESSAGE_CREATE", message, bot);
      return id;
    },
    async sendSlashCommand({ from, name, inRoom }) {
      const id = toSnowflake(++sequence);
      const channel = toChannel(CHANNEL_IDS[inRoom ? "room" : from]);
      const interaction = {
        id,
        type: 2,
        application_id: USER_IDS.bot,
        token: channel.id,
        channel,
        channel_id: channel.id,
        ...(inRoom
          ? { guild_id: GUILD.id, guild: GUILD, member: { user: toUser(from), roles: [] } }
          : { user: toUser(from) }),
      };
      await sendEvent("INTERACTION_CREATE", { ...interaction, data: { id, name, type: 1 } });
    },
  };
}
