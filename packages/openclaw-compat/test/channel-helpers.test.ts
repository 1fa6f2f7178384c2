import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import { openSdk } from "./sdk.ts";

const chat = { token: "t", net: { a: 1 }, defaultAccount: "Work", accounts: { Work: { net: { b: 2 } } } };
const cfg = { channels: { chat } };

test("lists, merges and edits accounts", () => {
  const { sdk } = openSdk();
  const helpers = sdk.createAccountListHelpers("chat", { implicitDefaultAccount: { channelKeys: ["token"] } });
  expect(helpers.listAccountIds(cfg)).toEqual(["Work", "default"]);
  expect(helpers.resolveDefaultAccountId(cfg)).toBe("Work");
  expect(helpers.listAccountIds({})).toEqual(["default"]);
  const merging = {
    channelConfig: chat,
    accounts: chat.accounts,
    accountId: "work",
    omitKeys: ["defaultAccount"],
    nestedObjectKeys: ["net"],
  };
  expect(sdk.resolveMergedAccountConfig(merging)).toEqual({ token: "t", net: { a: 1, b: 2 } });
  const address = { cfg, sectionKey: "chat" };
  expect(
    sdk.setAccountEnabledInConfigSection({ ...address, accountId: "Work", enabled: false }).channels.chat.accounts.Work,
  ).toEqual({ net: { b: 2 }, enabled: false });
  expect(
    sdk.deleteAccountFromConfigSection({ ...address, accountId: "default", clearBaseFields: ["token"] }).channels.chat,
  ).toEqual({ ...chat, token: undefined });
});

test("rejects an unresolved secret reference and a symbolic link", () => {
  const { sdk } = openSdk();
  const directory = createTempDirectory({ token: " abc\r\n" });
  symlinkSync("token", join(directory, "link"));
  const readSecret = (name) => sdk.tryReadSecretFileSync(join(directory, name), "token", { rejectSymlink: true });
  expect(readSecret("token")).toBe("abc");
  expect(readSecret("absent")).toBeUndefined();
  expect(() => readSecret("link")).toThrow("regular file");
  expect(() =>
    sdk.normalizeResolvedSecretInputString({ value: { source: "env", provider: "default", id: "X" }, path: "a.b" }),
  ).toThrow("a.b");
});

test("exports zod schemas that can be nested", () => {
  const { sdk } = openSdk();
  const schema = sdk.buildCatchallMultiAccountChannelSchema(
    sdk.z.object({ dmPolicy: sdk.DmPolicySchema.optional(), ...sdk.ReplyRuntimeConfigSchemaShape }),
  );
  const built = sdk.buildChannelConfigSchema(schema);
  expect(built.schema.properties.dmPolicy.enum).toContain("pairing");
  expect(
    ["open", "ajar"].map((dmPolicy) => built.runtime.safeParse({ accounts: { a: { dmPolicy } } }).success),
  ).toEqual([true, false]);
});

test.each([
  ["full", "channel runtime cli full"],
  ["discovery", "channel runtime cli"],
  ["tool-discovery", "full"],
  ["cli-metadata", "cli"],
  ["setup-only", "channel runtime"],
])("runs the callbacks of a channel entry that mode %s selects", (registrationMode, expectedSteps) => {
  const ran = [];
  const recordStep = (part) => () => ran.push(part);
  const entry = openSdk().sdk.defineChannelPluginEntry({
    setRuntime: recordStep("runtime"),
    registerCliMetadata: recordStep("cli"),
    registerFull: recordStep("full"),
  });
  entry.register({ registrationMode, registerChannel: recordStep("channel") });
  expect(ran.join(" ")).toBe(expectedSteps);
});

test("shares a runtime store by id within one load only", () => {
  const { sdk } = openSdk();
  const other = openSdk();
  const options = { pluginId: "p", errorMessage: "not yet" };
  sdk.createPluginRuntimeStore(options).setRuntime(1);
  expect(sdk.createPluginRuntimeStore(options).getRuntime()).toBe(1);
  expect(sdk.createPluginRuntimeStore("alone").tryGetRuntime()).toBe(null);
  expect(other.sdk.createPluginRuntimeStore(options).getRuntime).toThrow("not yet");
});

test("sends text as the first caption, and turns a reported failure into an error", async () => {
  const { sdk } = openSdk();
  const sent = [];
  const outcome = await sdk.deliverTextOrMediaReply({
    payload: { mediaUrls: ["a", "b"] },
    text: "hi",
    sendMedia: (part) => sent.push(part),
  });
  await sdk.deliverFormattedTextWithAttachments({
    payload: { text: "hi", mediaUrl: "a" },
    send: ({ text }) => sent.push(text),
  });
  expect([outcome, ...sent]).toEqual([
    "media",
    { mediaUrl: "a", caption: "hi" },
    { mediaUrl: "b" },
    "hi\n\nAttachment: a",
  ]);
  const raw = sdk.createRawChannelSendResultAdapter({
    channel: "chat",
    sendText: ({ ok }) => ({ ok, messageId: "1", error: "muted" }),
  });
  expect(await raw.sendText({ ok: true })).toMatchObject({ channel: "chat", messageId: "1" });
  await expect(raw.sendText({ ok: false })).rejects.toThrow("muted");
});

test.each([
  ["readStringParam", [{ chat_id: " 7 " }, "chatId"], "7"],
  ["truncateUtf16Safe", ["a🙂", 2], "a"],
  ["parseStrictInteger", ["1e3"], undefined],
  ["parseStrictPositiveInteger", [" +7 "], 7],
  ["resolveTimerTimeoutMs", [1e12, 5], 2_147_000_000],
  ["finiteSecondsToTimerSafeMilliseconds", [1.5], 1500],
  ["resolveWebhookPath", [{ webhookUrl: "https://example.org/a/" }], "/a"],
  ["stripChannelTargetPrefix", ["ZL: 7", "zalo", "zl"], "7"],
])("%s(%j)", (name, args, result) => {
  expect(openSdk().sdk[name](...args)).toBe(result);
});
