import {
  BoundedMap,
  computeBackoff,
  isLoopbackAddress,
  isLoopbackHost,
  isLoopbackUrl,
  isSilentReply,
  isSilentReplyPrefix,
  Redactor,
  Registry,
  redactSecrets,
  redactValue,
  stripHeartbeatTokens,
  stripSilentTokens,
} from "@oc/core";
import { expect, test } from "vitest";

test.each([
  [1, 100],
  [2, 200],
  [4, 800],
  [5, 1000],
  [5000, 1000],
])("the backoff after %i failures is %i ms", (failureCount, expected) => {
  expect(computeBackoff({ initialMs: 100, maxMs: 1000 }, failureCount)).toBe(expected);
});

test("a BoundedMap evicts the least recently set entry", () => {
  const map = new BoundedMap(2).set("a", 1).set("b", 2).set("a", 3);
  expect(map.getOrInsert("c", 4)).toBe(4);
  expect(Object.fromEntries(map)).toEqual({ a: 3, c: 4 });
});

test("a Registry rejects a duplicate id, and a stale remove() does not affect its successor", () => {
  const registry = new Registry((id, existing) => new Error(`${id} is ${existing}`));
  const first = registry.register("id", "entry");
  expect(() => registry.register("id", "other")).toThrow("id is entry");
  first.remove();
  registry.register("id", "entry");
  first.remove();
  expect(registry.list()).toEqual(["entry"]);
});

test.each([
  ["127.0.0.1", true],
  ["127.255.0.9", true],
  ["::1", true],
  ["::ffff:127.0.0.1", true],
  ["127.0.0.256", false],
  ["127.0.0.1.example.com", false],
  ["10.0.0.1", false],
  ["localhost", false],
])("isLoopbackAddress(%j) is %s", (address, expected) => {
  expect(isLoopbackAddress(address)).toBe(expected);
});

test("loopback hosts and URLs include localhost and bracketed addresses", () => {
  expect(isLoopbackHost(" LocalHost ")).toBe(true);
  expect(isLoopbackUrl("http://[::1]:80/")).toBe(true);
  expect(isLoopbackUrl("http://localhost.example.com/")).toBe(false);
});

test.each([
  ["NO_REPLY", true],
  [" **no_reply**. ", true],
  ['{"action":"NO_REPLY"}', true],
  ["NO_REPLY means silence", false],
])("isSilentReply(%j) is %s", (text, expected) => {
  expect(isSilentReply(text)).toBe(expected);
});

test("streamed text is withheld only while it can become NO_REPLY", () => {
  expect(isSilentReplyPrefix(" NO_")).toBe(true);
  expect(isSilentReplyPrefix("NOT")).toBe(false);
});

test("tokens are removed only from the ends of a reply", () => {
  expect(stripSilentTokens("NO_REPLY\nSay NO_REPLY to skip. NO_REPLY NO_REPLY")).toBe("Say NO_REPLY to skip.");
  expect(stripHeartbeatTokens("**HEARTBEAT_OK** Disk is full. HEARTBEAT_OK.")).toBe("Disk is full.");
  expect(stripHeartbeatTokens("HEARTBEAT_OK_FLAG or MY_HEARTBEAT_OK")).toBe("HEARTBEAT_OK_FLAG or MY_HEARTBEAT_OK");
});

test("a secret that contains another is redacted whole", () => {
  expect(redactSecrets("key abc-def", ["abc", undefined, "", "abc-def"])).toBe("key ***");
});

test("redactValue redacts secret fields and strings, and terminates on cycles", () => {
  const value = { botToken: "x", maxTokens: 5, url: "https://user:password@example.com" };
  value.self = value;
  expect(redactValue(new Redactor(), value)).toEqual({
    botToken: "***",
    maxTokens: 5,
    url: "https://user:***@example.com",
    self: "[circular]",
  });
});
