import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "@oc/test-kit";
import { expect, test } from "vitest";
import { typecheckFiles } from "./typecheck.ts";

// A type that resolved to `any` would leave each `@ts-expect-error` unused.
const SDK_TYPES = `
  import type { HookEvent, HttpRoute, IngressQueue, KeyedStore, Message, PluginApi } from "@oc/plugin-sdk";
  import * as v from "valibot";
  declare const api: PluginApi;
  const store: KeyedStore<number> = api.runtime.state.openKeyedStore({ namespace: "n", maxEntries: 1 });
  const queue: IngressQueue<Message> = api.runtime.state.openChannelIngressQueue<Message>();
  // @ts-expect-error
  const route: HttpRoute = {};
  api.on("after_tool_call", ({ result }) => result.content.map((block) => block.type === "text" && block.text.trim()));
  api.on("message_received", ({ senderId, metadata }) => senderId?.trim() ?? metadata.senderName?.trim());
  api.on("reply_payload_sending", ({ payload }) => ({ payload: { ...payload, text: payload.text?.trim() } }));
  api.on("channel_pairing_requested", ({ code }) => code.trim());
  // @ts-expect-error
  type Misspelled = HookEvent<"message_received">["contnet"];
  const { output } = await api.runtime.llm.complete({ messages: [], schema: v.object({ count: v.number() }) });
  output.count satisfies number;
  // @ts-expect-error
  output.count satisfies string;`;

const OPENCLAW_IMPORTS = `
  /// <reference types="@oc/openclaw-compat/plugin-sdk" />
  import { definePluginEntry, type KeyedStore, normalizeAccountId } from "openclaw/plugin-sdk";
  import { jsonResult, type OpenClawPluginApi, type PluginRuntime } from "openclaw/plugin-sdk/core";
  import { getSessionEntry } from "openclaw/plugin-sdk/session-store-runtime";
  declare const api: OpenClawPluginApi;
  api.runtime satisfies PluginRuntime;
  // @ts-expect-error
  api.noSuchMethod();
  // @ts-expect-error
  const store: KeyedStore<number> = {};
  // @ts-expect-error
  definePluginEntry({});
  // @ts-expect-error
  normalizeAccountId("a") satisfies number;
  // @ts-expect-error
  jsonResult(1).typo;
  getSessionEntry({ sessionKey: "main" })?.sessionId satisfies string | undefined;
  // @ts-expect-error
  getSessionEntry(1);
  // @ts-expect-error
  import { noSuchExport } from "openclaw/plugin-sdk/core";`;

test("the SDK types stores, queues, routes, hook events and structured output", () => {
  expect(typecheckFiles({ "plugin.mts": SDK_TYPES })).toBe("");
});

test("openclaw/plugin-sdk and its subpaths declare every implemented export, and the types of the SDK", () => {
  const table = JSON.parse(
    readFileSync(join(repositoryRoot, "packages/openclaw-compat/src/export-table.json"), "utf8"),
  );
  const names = Object.entries(table).flatMap(([family, familyNames]) =>
    family.startsWith("no-op") ? [] : familyNames,
  );
  const sdkIndex = readFileSync(join(repositoryRoot, "packages/plugin-sdk/src/index.ts"), "utf8");
  const typeNames = new Set(sdkIndex.match(/\b[A-Z]\w+(?=,| \})/g)).values().map((name) => `type ${name}`);
  const allNames = `import { ${[...names, ...typeNames].join(",\n")} } from "openclaw/plugin-sdk/core";`;
  expect(typecheckFiles({ "plugin.mts": OPENCLAW_IMPORTS, "names.mts": allNames })).toBe("");
});
