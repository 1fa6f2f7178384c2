import { getEventListeners } from "node:events";
import { LinkedAbort } from "@oc/core";
import { expect, test } from "vitest";

test("aborts with the reason of the first parent that does, including one that is already aborted", () => {
  const first = new AbortController();
  const second = new AbortController();
  const { signal } = new LinkedAbort(first.signal, undefined, second.signal);
  expect(signal.aborted).toBe(false);
  second.abort("second");
  expect(new LinkedAbort(first.signal, second.signal).signal.reason).toBe("second");
  first.abort("first");
  expect(signal.reason).toBe("second");
});

test("abort() does not abort the parent", () => {
  const parent = new AbortController();
  const link = new LinkedAbort(parent.signal);
  link.abort("own");
  expect(link.signal.reason).toBe("own");
  expect(parent.signal.aborted).toBe(false);
});

test("disposal removes the listener from the parent", () => {
  const parent = new AbortController();
  const link = new LinkedAbort(parent.signal);
  link[Symbol.dispose]();
  expect(getEventListeners(parent.signal, "abort")).toEqual([]);
  parent.abort();
  expect(link.signal.aborted).toBe(false);
});
