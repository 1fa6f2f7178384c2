import { expect, onTestFinished } from "vitest";
import { startPlugin } from "../harness.ts";
import { startDiscord } from "./discord.ts";
import { startIrc } from "./irc.ts";
import { startMatrix } from "./matrix.ts";
import { startMattermost } from "./mattermost.ts";
import { startSlack } from "./slack.ts";

export const PLATFORMS = [
  { id: "irc", start: startIrc, maxLength: 400, bold: "**word0**", isTextOnly: true },
  { id: "mattermost", start: startMattermost, maxLength: 4000, bold: "**word0**" },
  { id: "slack", start: startSlack, maxLength: 8000, bold: " *word0* " },
  { id: "discord", start: startDiscord, maxLength: 2000, bold: "**word0**" },
  { id: "matrix", start: startMatrix, maxLength: 4000, bold: "<strong>word0</strong>" },
];

/** Starts a platform, and a host with its plugin. Unless `expectsFailures` is set, a logged failure fails the test. */
export async function startPlatformChat({ id, start }, options = {}) {
  const { script = [], commands = [], messages, hasTwoAccounts, expectsFailures, overrides, ...settings } = options;
  const platform = await start({ dmPolicy: "allowlist", ...settings });
  const accounts = hasTwoAccounts && {
    default: platform.config,
    second: { ...platform.config, ...platform.secondAccount },
  };
  const config = {
    messages,
    channels: { [id]: { enabled: true, ...(accounts ? { accounts } : platform.config), ...overrides } },
  };
  const beforeStart = (host) => commands.map(host.runtime.channels.commands.register);
  const { host, model, url, logs, startHost } = await startPlugin(
    `@openclaw/${id}`,
    { ...config, beforeStart },
    ...script,
  );
  if (!expectsFailures)
    onTestFinished(() => expect(logs.filter((line) => /^(warn|error):.*(fail|error)/i.test(line))).toEqual([]));
  if (platform.waitsForConnection)
    await expect.poll(() => host.channels.status().every(({ connected }) => connected)).toBe(true);

  async function listUnsettledEvents() {
    const queue = host.runtime.forPlugin({ id }).state.openChannelIngressQueue();
    return [...(await queue.listPending()), ...(await queue.listClaims())];
  }

  return {
    ...platform,
    host,
    model,
    logs,
    startHost,
    listUnsettledEvents,
    send: (from, text, options) => platform.send({ from, text, ...options }, url),
    edit: (params) => platform.edit(params, url),
    react: (params) => platform.react(params, url),
    redeliver: (messageId) => platform.redeliver?.(messageId, url),
    expectMessages: (expected) => expect.poll(platform.listMessages).toMatchObject(expected),
    getPrompts: () => model.requests.map(({ body }) => JSON.stringify(body.messages.at(-1))),
  };
}
