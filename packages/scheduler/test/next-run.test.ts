import { createManualClock } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createScheduler } from "@oc/scheduler";
import { expect, test } from "vitest";

const ZONES = [
  "America/New_York",
  "Europe/London",
  "Australia/Lord_Howe",
  "America/Santiago",
  "Africa/Cairo",
  "Antarctica/Troll",
];

async function getFirstRun(db, now, schedule) {
  const scheduler = createScheduler({ db, clock: createManualClock(now) });
  const input = {
    name: "job",
    schedule: { kind: "cron", ...schedule },
    payload: { kind: "systemEvent", text: "tick" },
  };
  return (await scheduler.add(input)).state.nextRunAtMs;
}

/** Converts every matching wall time of the surrounding days, and returns the earliest one after `now`. */
function computeExpectedRun(now, tz, hours, minutes) {
  const today = Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO(tz).toPlainDate();
  const instants = [-1, 0, 1, 2].flatMap((days) =>
    hours.flatMap((hour) =>
      minutes.map(
        (minute) => today.add({ days }).toPlainDateTime({ hour, minute }).toZonedDateTime(tz).epochMilliseconds,
      ),
    ),
  );
  return Math.min(...instants.filter((instant) => instant > now));
}

test.for(ZONES)("next runs around the offset changes of %s agree with Temporal", async (tz) => {
  await using db = openSqlite(":memory:");
  let seed = 20;
  function drawInteger(bound) {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % bound;
  }
  let transition = Temporal.ZonedDateTime.from(`2030-01-01[${tz}]`);
  for (let transitionIndex = 0; transitionIndex < 4; transitionIndex++) {
    transition = transition.getTimeZoneTransition("next");
    for (let sample = 0; sample < 50; sample++) {
      const hours = [...new Set([0, 1].map(() => (transition.hour + 22 + drawInteger(4)) % 24))];
      const minutes = [...new Set([drawInteger(4) * 15, drawInteger(60)])];
      const now = transition.epochMilliseconds + (drawInteger(25) - 12) * 900_000 + drawInteger(3) - 1;
      const expr = `${minutes} ${hours} * * *`;
      expect(await getFirstRun(db, now, { expr, tz }), `${expr} after ${now}`).toBe(
        computeExpectedRun(now, tz, hours, minutes),
      );
    }
  }
});

test.for([
  ["30 0 9 * * *", "2030-01-01T09:00:30Z"],
  ["0 9 15 * FRI", "2030-01-04T09:00Z"],
  ["0 9 15 * +FRI", "2030-02-15T09:00Z"],
  ["@daily", "2030-01-02T00:00Z"],
  [" 0  9\t? * MON ", "2030-01-07T09:00Z"],
  ["0 0 29 FEB *", "2032-02-29T00:00Z"],
])("%s first runs at %s", async ([expr, expected]) => {
  await using db = openSqlite(":memory:");
  expect(await getFirstRun(db, Date.UTC(2030, 0, 1), { expr, tz: "UTC" })).toBe(Date.parse(expected));
});

test.for([
  [{ at: "2030-03-01 09:00" }, "2030-03-01T09:00Z"],
  [{ at: "2030-03-01 09:00 +01:00" }, "2030-03-01T08:00Z"],
  [{ at: "2030-03-01 09:00 UTC" }, "2030-03-01T09:00Z"],
  [{ at: "2030-07-01T09:00", tz: "Europe/Paris" }, "2030-07-01T07:00Z"],
  [{ at: "2030-07-01T09:00Z", tz: "Europe/Paris" }, "2030-07-01T09:00Z"],
  [{ at: "+20m", tz: null, everyMs: null }, "2030-01-01T00:20Z"],
  [{ at: "in 1.5h" }, "2030-01-01T01:30Z"],
  [{ at: Date.UTC(2030, 5) }, "2030-06-01T00:00Z"],
  [{ at: `${Date.UTC(2030, 5)}` }, "2030-06-01T00:00Z"],
])("the time %j is %s", async ([schedule, expected]) => {
  await using db = openSqlite(":memory:");
  expect(await getFirstRun(db, Date.UTC(2030, 0, 1), { kind: "at", ...schedule })).toBe(Date.parse(expected));
});

test.for([
  [{ kind: "at", at: Date.UTC(2030, 5) / 1000 }, "epoch milliseconds"],
  [{ kind: "at", at: "20" }, "a delay such as +20m"],
  [{ kind: "at", at: "+99999999999d" }, "10 years"],
  [{ kind: "at", at: "2030-07-01T09:00", tz: "PST" }, "schedule.tz"],
  [{ kind: "at", at: "2030-07-01T09:00", tz: "MST" }, "daylight saving time"],
  [{ expr: "0 9 * * *", tz: "EST" }, "daylight saving time"],
  [{ kind: "every", everyMs: 1.5 }, "schedule.everyMs"],
  [{ kind: "every", everyMs: 1e20 }, "schedule.everyMs"],
])("the schedule %j is rejected, naming %s", async ([schedule, cause]) => {
  await using db = openSqlite(":memory:");
  await expect(getFirstRun(db, Date.UTC(2030, 0, 1), schedule)).rejects.toThrow(cause);
});

test("staggers hourly jobs by up to 5 minutes, unless staggerMs is 0", async () => {
  await using db = openSqlite(":memory:");
  const hour = Date.UTC(2030, 0, 1, 1);
  const getDelay = async (fields) =>
    (await getFirstRun(db, hour - 1000, { expr: "0 * * * *", tz: "UTC", ...fields })) - hour;
  const delays = await Promise.all([{}, {}, {}].map(getDelay));
  expect(Math.max(...delays)).toBeGreaterThan(0);
  expect(Math.max(...delays)).toBeLessThan(300_000);
  expect(await getDelay({ staggerMs: 0 })).toBe(0);
});
