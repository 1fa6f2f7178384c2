// A mock of the Matrix client-server API, as far as a bot uses it: https://spec.matrix.org/latest/client-server-api/
import { EventEmitter, once } from "node:events";
import { createFailure, createFileResponse, startMockServer } from "./mock-server.ts";

const RATE_LIMIT_BODY = { errcode: "M_LIMIT_EXCEEDED", error: "Too many requests", retry_after_ms: 50 };

/** Access tokens are user names. Returns the server's URL. */
export function startMockHomeserver(onWrite) {
  const events = [];
  const accountDataByUser = new Map();
  const getAccountData = (userId) => accountDataByUser.getOrInsert(userId, new Map());
  const uploads = [];
  const updates = new EventEmitter();
  const getUserId = (headers) => `@${headers.authorization.split(" ")[1]}:localhost`;
  const listRoomEvents = (roomId) => events.filter((event) => event.room_id === roomId);
  const listMembers = (roomId) =>
    listRoomEvents(roomId)
      .filter(({ type }) => type === "m.room.member")
      .map(({ sender }) => sender);

  function appendEvent(room_id, headers, type, content, fields = {}) {
    const event_id = `$${events.length}`;
    events.push({
      room_id,
      event_id,
      type,
      content,
      sender: getUserId(headers),
      origin_server_ts: Date.now(),
      ...fields,
    });
    updates.emit("event");
    return { event_id, room_id };
  }

  const joinRoom = (roomId, headers) =>
    appendEvent(roomId, headers, "m.room.member", { membership: "join" }, { state_key: getUserId(headers) });

  async function sync({ query: { since = 0, timeout = 0 }, headers }) {
    if (Number(since) === events.length)
      await once(updates, "event", { signal: AbortSignal.timeout(Number(timeout)) }).catch(() => {});
    const visibleEvents = events
      .slice(since)
      .filter(({ room_id }) => listMembers(room_id).includes(getUserId(headers)));
    const rooms = [...Map.groupBy(visibleEvents, ({ room_id }) => room_id)].map(([id, timeline]) => [
      id,
      { timeline: { events: timeline } },
    ]);
    const accountEvents = [...getAccountData(getUserId(headers))].map(([type, content]) => ({ type, content }));
    return {
      next_batch: String(events.length),
      rooms: { join: Object.fromEntries(rooms) },
      account_data: { events: accountEvents },
    };
  }

  const clientRoutes = {
    "POST /register": ({ body: { username } }) => ({ user_id: `@${username}:localhost`, access_token: username }),
    "GET /account/whoami": ({ headers }) => ({ user_id: getUserId(headers), device_id: "DEVICE" }),
    "GET /capabilities": () => ({ capabilities: {} }),
    "GET /pushrules/": () => ({ global: {} }),
    "GET /profile/*": () => ({}),
    "POST /user/:id/filter": () => ({ filter_id: "1" }),
    "PUT /user/:id/account_data/:type": ({ id, type, body }) => getAccountData(id).set(type, body) && {},
    "GET /user/:id/account_data/:type": ({ id, type }) => getAccountData(id).get(type),
    "GET /sync": sync,
    "GET /joined_rooms": ({ headers }) => ({
      joined_rooms: [...new Set(events.map(({ room_id }) => room_id))].filter((id) =>
        listMembers(id).includes(getUserId(headers)),
      ),
    }),
    "POST /createRoom": ({ headers }) => joinRoom(`!${events.length}:localhost`, headers),
    "POST /join/:roomId": ({ roomId, headers }) => joinRoom(roomId, headers),
    "GET /rooms/:roomId/joined_members": ({ roomId }) => ({
      joined: Object.fromEntries(listMembers(roomId).map((id) => [id, {}])),
    }),
    "GET /rooms/:roomId/state/:type/:key?": ({ roomId, type, key }) =>
      listRoomEvents(roomId).findLast((event) => event.type === type && event.state_key === key)?.content,
    "GET /rooms/:roomId/event/:id": ({ id }) => events.find(({ event_id }) => event_id === id),
    "GET /rooms/:roomId/messages": ({ roomId }) => ({ chunk: listRoomEvents(roomId) }),
    "PUT /rooms/:roomId/send/:type/:transactionId": ({ roomId, headers, type, body }) =>
      createFailure(getUserId(headers) === "@bot:localhost" ? onWrite?.() : undefined, RATE_LIMIT_BODY) ??
      appendEvent(roomId, headers, type, body),
    "PUT /rooms/:roomId/redact/:id/:transactionId": ({ roomId, headers, id }) =>
      appendEvent(roomId, headers, "m.room.redaction", {}, { redacts: id }),
    "PUT /rooms/:roomId/typing/:id": () => ({}),
    "POST /rooms/:roomId/receipt/*": () => ({}),
  };
  return startMockServer({
    ...Object.fromEntries(
      Object.entries(clientRoutes).map(([route, handle]) => [route.replace(" ", " /_matrix/client/v3"), handle]),
    ),
    "GET /_matrix/client/versions": () => ({ versions: ["v1.1", "v1.11"], unstable_features: {} }),
    "POST /_matrix/media/v3/upload": ({ bytes, headers }) => ({
      content_uri: `mxc://localhost/${uploads.push({ bytes, type: headers["content-type"] }) - 1}`,
    }),
    "GET /_matrix/client/v1/media/download/localhost/:index": ({ index }) => createFileResponse(uploads[index]),
  });
}
