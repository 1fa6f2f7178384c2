// A mock of Mattermost's REST API v4 and WebSocket events: https://api.mattermost.com
import { expect, vi } from "vitest";
import { BotSockets, createFailure, createFileResponse, FILES, startMockServer } from "./mock-server.ts";

const toId = (name) => name.padEnd(26, "0");
const toFileId = (fileName) => toId(fileName.replace(".", ""));
const toName = (id) => id.replace(/0+$/, "");
/** A bot's access token is its name. */
const getBot = ({ authorization }) => authorization.split(" ")[1];

export async function startMattermost({ dmPolicy, streaming, onWrite }) {
  const messages = new Map();
  const uploads = new Map();
  const commands = new Map();
  const postedEvents = new Map();
  const sockets = new BotSockets();
  const getFailure = () => createFailure(onWrite?.(), { message: "limit exceeded" });
  let postCount = 0;
  const createPostId = () => toId(`post${++postCount}x`);
  const toUser = (id) => ({ id, username: toName(id) });
  const updatePost = ({ id, body }) =>
    getFailure() ?? (Object.assign(messages.get(id), { text: body.message }) && { id, ...body });
  const url = await startMockServer(
    {
      "GET /api/v4/users/me": ({ headers }) => toUser(toId(getBot(headers))),
      "GET /api/v4/users/:id": ({ id }) =>
        toName(id).startsWith("dm") || toName(id) === "room" ? undefined : toUser(id),
      "GET /api/v4/users/:id/teams": () => [{ id: toId("team"), name: "team" }],
      "GET /api/v4/commands": () => [...commands.values()],
      "POST /api/v4/commands"({ body }) {
        const id = toId(`command${commands.size}x`);
        return commands.set(id, { ...body, id, token: `token-${id}`, creator_id: toId("bot"), delete_at: 0 }).get(id);
      },
      "GET /api/v4/commands/:id": ({ id }) => commands.get(id),
      "DELETE /api/v4/commands/:id": ({ id }) => commands.delete(id) && { status: "OK" },
      "POST /api/v4/users/:id/typing": () => ({ status: "OK" }),
      "GET /api/v4/channels/:id": ({ id }) => ({
        id,
        name: toName(id),
        team_id: toId("team"),
        type: toName(id) === "room" ? "O" : "D",
      }),
      "POST /api/v4/channels/direct": ({ body }) => ({
        id: toId(`dm${body.map(toName).find((name) => !name.startsWith("bot"))}`),
      }),
      "GET /api/v4/files/:id": ({ id }) =>
        createFileResponse(FILES[Object.keys(FILES).find((name) => toFileId(name) === id)]),
      async "POST /api/v4/files"({ body }) {
        uploads.set(toId("upload"), Buffer.from(await body.files.arrayBuffer()));
        return { file_infos: [{ id: toId("upload") }] };
      },
      "POST /api/v4/posts"({ body, headers }) {
        const failure = getFailure();
        if (failure) return failure;
        const id = createPostId();
        const chat = toName(body.channel_id).replace(/^dm/, "");
        messages.set(id, {
          id,
          bot: getBot(headers),
          chat,
          text: body.message,
          thread: body.root_id || undefined,
          image: uploads.get(body.file_ids?.[0]),
        });
        return { id, ...body };
      },
      "PUT /api/v4/posts/:id{/patch}?": updatePost,
      "DELETE /api/v4/posts/:id": ({ id }) => messages.delete(id) && { status: "OK" },
    },
    (socket) =>
      socket.once("message", (data) => {
        const challenge = JSON.parse(data);
        socket.send(JSON.stringify({ status: "OK", seq_reply: challenge.seq }));
        socket.send(JSON.stringify({ event: "hello", data: {} }));
        sockets.add(challenge.data.token, socket);
      }),
  );

  return {
    config: {
      baseUrl: url,
      botToken: "bot",
      network: { dangerouslyAllowPrivateNetwork: true },
      dmPolicy,
      allowFrom: [toId("ada")],
      groupPolicy: "allowlist",
      groupAllowFrom: [toId("ada")],
      streaming,
    },
    secondAccount: { botToken: "bot2" },
    disconnect: sockets.disconnect,
    redeliver: (id) => sockets.send("bot", postedEvents.get(id)),
    edit({ id, text }) {
      const { data, broadcast } = postedEvents.get(id);
      const post = JSON.stringify({ ...JSON.parse(data.post), message: text, edit_at: Date.now() });
      return sockets.send("bot", { event: "post_edited", data: { post }, broadcast });
    },
    react({ from, id, inRoom }) {
      const reaction = JSON.stringify({ user_id: toId(from), post_id: id, emoji_name: "tada", create_at: Date.now() });
      const broadcast = { channel_id: toId(inRoom ? "room" : `dm${from}`) };
      return sockets.send("bot", { event: "reaction_added", data: { reaction }, broadcast });
    },
    mention: "@bot",
    listMessages: () => [...messages.values()],
    /** It requires `commands.native`. The response to the callback is an ephemeral message. */
    async sendSlashCommand({ from, name, inRoom }) {
      const findCommand = () => commands.values().find(({ trigger }) => trigger === `oc_${name}`);
      await expect.poll(findCommand).toBeDefined();
      const { url: callbackUrl, token, trigger, team_id } = findCommand();
      const fields = { token, team_id, command: `/${trigger}`, text: "", user_id: toId(from), user_name: from };
      const body = new URLSearchParams({ ...fields, channel_id: toId(inRoom ? "room" : `dm${from}`) });
      const callBack = () => fetch(callbackUrl, { method: "POST", body });
      // The plugin accepts callbacks once it has registered every command.
      const response = await vi.waitUntil(
        () => callBack().then((response) => response.status !== 503 && response),
        20_000,
      );
      messages.set(createPostId(), { chat: from, text: (await response.json()).text });
    },
    async send({ from, text, inRoom, thread, fileName, bot = "bot" }) {
      const id = createPostId();
      const post = {
        id,
        user_id: toId(from),
        channel_id: toId(inRoom ? "room" : `dm${from}`),
        message: text,
        root_id: thread ?? "",
        create_at: Date.now(),
        file_ids: fileName ? [toFileId(fileName)] : [],
      };
      const data = { post: JSON.stringify(post), channel_type: inRoom ? "O" : "D", sender_name: from };
      postedEvents.set(id, { event: "posted", data, broadcast: { channel_id: post.channel_id } });
      await sockets.send(bot, postedEvents.get(id));
      return id;
    },
  };
}
