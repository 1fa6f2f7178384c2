// Every official channel of OpenClaw's catalog that npm has. Without its service, an account starts and fails to connect.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout } from "node:timers/promises";
import { createTempDirectory } from "@oc/test-kit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startPlugin } from "./harness.ts";

const UNREACHABLE_URL = "http://127.0.0.1:9";
const network = { dangerouslyAllowPrivateNetwork: true };
const PRIVATE_KEY = "1".repeat(64);
const START_WINDOW_MS = 500;

/** An error that comes from a wrong or missing SDK export, not from the absent service. */
const CONTRACT_ERROR =
  /is not (a function|iterable|a constructor)|Cannot (read|set) propert|Cannot destructure|this host does not implement/i;

const SETTINGS = {
  buzz: {
    relayUrl: "ws://127.0.0.1:9",
    privateKey: PRIVATE_KEY,
    groups: { "00000000-0000-4000-8000-000000000000": {} },
  },
  clickclack: { baseUrl: UNREACHABLE_URL, token: "token", workspace: "workspace" },
  discord: { token: `${btoa("100000000000000001")}.timestamp.signature` },
  feishu: { appId: "id", appSecret: "secret", domain: "https://127.0.0.1:9" },
  googlechat: {
    serviceAccount: { client_email: "bot@example.test", private_key: "key" },
    audienceType: "project-number",
    audience: "1",
  },
  imessage: { cliPath: "/bin/false" },
  irc: { host: "127.0.0.1", port: 9, nick: "bot" },
  line: { channelAccessToken: "token", channelSecret: "secret" },
  matrix: { homeserver: UNREACHABLE_URL, userId: "@bot:localhost", accessToken: "token", network },
  mattermost: { baseUrl: UNREACHABLE_URL, botToken: "token", network },
  msteams: { appId: "id", appPassword: "secret", tenantId: "tenant" },
  "nextcloud-talk": { baseUrl: UNREACHABLE_URL, botSecret: "secret", webhookHost: "127.0.0.1", network },
  nostr: { privateKey: PRIVATE_KEY, relays: ["ws://127.0.0.1:9"] },
  raft: { profile: "bot" },
  signal: { account: "+15550100", transport: { kind: "external-native", url: UNREACHABLE_URL } },
  slack: { mode: "http", botToken: "xoxb-token", signingSecret: "secret" },
  sms: {
    accountSid: "AC1",
    authToken: "token",
    fromNumber: "+15550100",
    publicWebhookUrl: "https://example.test/webhooks/sms",
  },
  "synology-chat": { token: "token", incomingUrl: UNREACHABLE_URL, allowedUserIds: ["7"] },
  tlon: { ship: "~zod", url: UNREACHABLE_URL, code: "code", network },
  twitch: { username: "bot", accessToken: "oauth:token", clientId: "id", channel: "room" },
  whatsapp: {},
  zalo: { botToken: "token" },
  zalouser: {},
};

async function expectAccountToStart(packageName, id, settings) {
  const { host, report, logs } = await startPlugin(packageName, { channels: { [id]: { enabled: true, ...settings } } });
  expect(report.registered.channels).toEqual([id]);
  await setTimeout(START_WINDOW_MS);
  expect(host.channels.status()).toMatchObject([{ lastStartAt: expect.any(Number) }]);
  expect(logs.filter((line) => CONTRACT_ERROR.test(line))).toEqual([]);
  expect(report.unsupported.missing).toEqual([]);
}

describe.each([
  ...Object.entries(SETTINGS).map(([id, settings]) => [`@openclaw/${id}`, id, settings]),
  ["@tencent-connect/openclaw-qqbot", "qqbot", { appId: "1", clientSecret: "secret" }],
  ["@wecom/wecom-openclaw-plugin", "wecom", { botId: "id", secret: "secret", websocketUrl: "ws://127.0.0.1:9" }],
  ["openclaw-plugin-yuanbao", "yuanbao", { appKey: "key", appSecret: "secret", apiDomain: "127.0.0.1:9" }],
])("%s", (packageName, id, settings) => {
  test("loads and starts", () => expectAccountToStart(packageName, id, settings));
});

// Weixin reads its accounts from the files that its QR login writes.
describe("@tencent-weixin/openclaw-weixin", () => {
  test("loads and starts", async () => {
    const stateDirectory = createTempDirectory({
      "openclaw-weixin/accounts.json": ["bot"],
      "openclaw-weixin/accounts/bot.json": { token: "token", baseUrl: UNREACHABLE_URL },
    });
    vi.stubEnv("OPENCLAW_STATE_DIR", stateDirectory);
    onTestFinished(() => vi.unstubAllEnvs());
    await expectAccountToStart("@tencent-weixin/openclaw-weixin", "openclaw-weixin", {});
  });
});

// The plugin refuses to start `imsg rpc` under a test runner. It reads chat.db before that.
test("iMessage reads the last row id of chat.db", async () => {
  const directory = createTempDirectory({ imsg: "#!/bin/sh\necho rpc" });
  const [cliPath, dbPath] = ["imsg", "chat.db"].map((name) => join(directory, name));
  chmodSync(cliPath, 0o700);
  using database = new DatabaseSync(dbPath);
  database.exec("CREATE TABLE message (guid TEXT); INSERT INTO message VALUES ('a')");
  const { logs } = await startPlugin("@openclaw/imessage", {
    channels: { imessage: { enabled: true, cliPath, dbPath } },
  });
  await expect.poll(() => logs.join()).toContain("Refusing to start imsg rpc");
  expect(logs.filter((line) => line.includes("watermark unavailable"))).toEqual([]);
});
