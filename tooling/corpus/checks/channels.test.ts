import { createCipheriv, createDecipheriv, createHmac, hash, randomBytes } from "node:crypto";
import { findFreePort } from "@oc/test-kit";
import { expect, test } from "vitest";
import { postWhenReady, startPlugin, startVendor } from "./harness.ts";

const wecomKey = randomBytes(32);
const wecom = { token: "token", encodingAESKey: wecomKey.toString("base64").slice(0, 43) };

/** Sends an encrypted, signed request and returns the decrypted response. */
async function callWecom(url, message) {
  const json = Buffer.from(JSON.stringify(message));
  const plain = Buffer.concat([randomBytes(16), Buffer.alloc(4), json]);
  plain.writeUInt32BE(json.length, 16);
  const padding = 32 - (plain.length % 32);
  const applyCipher = (create, data) =>
    create("aes-256-cbc", wecomKey, wecomKey.subarray(0, 16)).setAutoPadding(false).update(data);
  const encrypt = applyCipher(createCipheriv, Buffer.concat([plain, Buffer.alloc(padding, padding)])).toString(
    "base64",
  );
  const timestamp = String(Math.floor(Date.now() / 1000));
  const nonce = randomBytes(4).toString("hex");
  const query = new URLSearchParams({
    timestamp,
    nonce,
    msg_signature: hash("sha1", [wecom.token, timestamp, nonce, encrypt].sort().join("")),
  });
  const response = await postWhenReady(`${url}?${query}`, JSON.stringify({ encrypt }), {
    "content-type": "application/json",
  });
  const plaintext = applyCipher(createDecipheriv, Buffer.from((await response.json()).encrypt, "base64"));
  return JSON.parse(plaintext.subarray(20, 20 + plaintext.readUInt32BE(16)));
}

test.each([
  ["@openclaw-china/wecom", "/wecom", { ...wecom, webhookPath: "/wecom", dmPolicy: "open" }],
  ["@mocrane/wecom", "/plugins/wecom/bot", { bot: wecom }],
])("%s streams the reply to a message", async (name, path, settings) => {
  const { url } = await startPlugin(name, { channels: { wecom: { enabled: true, ...settings } } });
  const message = {
    msgid: "1",
    chattype: "single",
    from: { userid: "ada" },
    msgtype: "text",
    text: { content: "ping" },
  };
  const { id } = (await callWecom(url + path, message)).stream;
  await expect
    .poll(() => callWecom(url + path, { msgtype: "stream", stream: { id } }), { interval: 200 })
    .toMatchObject({ stream: { finish: true, content: "pong" } });
});

test("DingTalk lists its account", async () => {
  const { host } = await startPlugin("@soimy/dingtalk", {
    channels: { dingtalk: { enabled: false, clientId: "id", clientSecret: "secret" } },
  });
  expect(await host.runtime.gateway.call("dingtalk-connector.status")).toMatchObject({
    accounts: [{ accountId: "default", configured: true }],
  });
});

test("Synology Chat replies to a listed user, and no other", async () => {
  const vendor = await startVendor(() => ({ success: true }));
  const settings = {
    enabled: true,
    token: "token",
    incomingUrl: `${vendor.url}/in`,
    dmPolicy: "allowlist",
    allowedUserIds: ["7"],
  };
  const { url } = await startPlugin("@openclaw/synology-chat", { channels: { "synology-chat": settings } });
  const sendMessage = async (user_id) =>
    (
      await postWhenReady(
        `${url}/webhook/synology`,
        new URLSearchParams({ token: "token", user_id, post_id: user_id, username: "ada", text: "ping" }),
      )
    ).status;
  expect(await sendMessage("8")).toBe(403);
  expect(await sendMessage("7")).toBe(204);
  await expect
    .poll(() => vendor.getBodiesAt("/in").map((body) => JSON.parse(new URLSearchParams(body).get("payload"))))
    .toEqual([{ text: "pong", user_ids: [7] }]);
});

test("Zalo polls, and replies to a listed user, and no other", async () => {
  const updates = ["8", "7"].map((id) => ({
    event_name: "message.text.received",
    message: {
      message_id: `m${id}`,
      from: { id },
      chat: { id, chat_type: "PRIVATE" },
      date: Math.floor(Date.now() / 1000),
      text: "ping",
    },
  }));
  const vendor = await startVendor((path) => {
    const result = path.endsWith("/getUpdates") ? updates.shift() : {};
    return result && { ok: true, result };
  });
  process.env.ZALO_API_URL = vendor.url;
  await startPlugin("@openclaw/zalo", {
    channels: { zalo: { enabled: true, botToken: "token", dmPolicy: "allowlist", allowFrom: ["7"] } },
  });
  await expect
    .poll(() => vendor.getBodiesAt("/bottoken/sendMessage").map((body) => JSON.parse(body)))
    .toEqual([{ chat_id: "7", text: "pong" }]);
});

test("Nextcloud Talk replies to a signed event once", async () => {
  const vendor = await startVendor(() => ({}));
  const webhookPort = await findFreePort();
  const settings = {
    ...{ enabled: true, baseUrl: vendor.url, botSecret: "secret", webhookHost: "127.0.0.1", webhookPort },
    ...{
      network: { dangerouslyAllowPrivateNetwork: true },
      groupPolicy: "allowlist",
      groupAllowFrom: ["alice"],
      rooms: { r1: { requireMention: false } },
    },
  };
  const { model } = await startPlugin("@openclaw/nextcloud-talk", { channels: { "nextcloud-talk": settings } });
  async function sendMessage(id, secret = "secret") {
    const object = { type: "Note", id, name: "message", content: `ping ${id}`, mediaType: "text/markdown" };
    const body = JSON.stringify({
      type: "Create",
      actor: { type: "Person", id: "alice", name: "Alice" },
      object,
      target: { type: "Collection", id: "r1", name: "Room" },
    });
    const signature = createHmac("sha256", secret).update(`random${body}`).digest("hex");
    const headers = {
      "x-nextcloud-talk-random": "random",
      "x-nextcloud-talk-backend": vendor.url,
      "x-nextcloud-talk-signature": signature,
    };
    return (await postWhenReady(`http://127.0.0.1:${webhookPort}/nextcloud-talk-webhook`, body, headers)).status;
  }
  const getReplies = () =>
    vendor.getBodiesAt("/ocs/v2.php/apps/spreed/api/v1/bot/r1/message").map((body) => JSON.parse(body).message);

  expect(await sendMessage("1")).toBe(200);
  await expect.poll(getReplies).toEqual(["pong"]);
  // The room's turns run in order, so a reply to the replay would come before the one to the last event.
  expect(await sendMessage("1")).toBe(200);
  expect(await sendMessage("2", "wrong")).toBe(401);
  expect(await sendMessage("3")).toBe(200);
  await expect.poll(getReplies).toEqual(["pong", "pong"]);
  expect(JSON.stringify(model.requests[1].body.messages.at(-1))).toContain("ping 3");
});
