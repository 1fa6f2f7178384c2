import { expect, test } from "vitest";
import { createTestHost } from "./create-test-host.ts";

test.each([
  ["Asia/Tokyo", 4, "2027-01-08T19:00:00Z", "2027-01-08T19:00:00Z"],
  ["Asia/Tokyo", 4, "2027-01-08T18:59:59Z", "2027-01-07T19:00:00Z"],
  // On this day the clocks skip from 02:00 to 03:00.
  ["America/New_York", 2, "2027-03-14T12:00:00Z", "2027-03-14T07:00:00Z"],
  ["America/New_York", 4, "2027-03-14T07:30:00Z", "2027-03-13T09:00:00Z"],
])("in %s, the last daily reset at hour %i before %s was at %s", async (userTimezone, atHour, now, expected) => {
  const { session } = createTestHost({ config: { agents: { defaults: { userTimezone } } } });
  const sessionKey = "agent:main:main";
  await session.updateLastRoute({ sessionKey, channel: "chat", to: "ada" });
  const params = { sessionKey, resetType: "direct", resetOverride: { atHour }, now: Date.parse(now) };
  expect(session.resolveEntryResetFreshness(params).freshness.dailyResetAt).toBe(Date.parse(expected));
});
