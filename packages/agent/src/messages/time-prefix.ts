import { type Config, findInvalidTimeZone, getUserTime } from "@oc/config";
import type { Logger, Message } from "@oc/core";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** Returns the epoch time `now` in the user's zone, such as `[Fri 2027-01-08 13:52 +01:00 Europe/Berlin] `. */
export type FormatTimePrefix = (config: Config, now: number) => string;

/** Creates a `FormatTimePrefix` that logs each invalid `userTimezone` once. */
export function createTimePrefixFormatter(logger: Logger): FormatTimePrefix {
  let reportedTimeZone: string | undefined;
  let last: { config: Config; minute: number; prefix: string } | undefined;

  function formatPrefix(config: Config, now: number): string {
    const invalidTimeZone = findInvalidTimeZone(config);
    if (invalidTimeZone && invalidTimeZone !== reportedTimeZone) {
      const expected = 'an IANA time zone such as "Europe/Berlin"';
      logger.warn(
        `agents.defaults.userTimezone must be ${expected}, but is "${invalidTimeZone}". Using the host's zone`,
      );
    }
    reportedTimeZone = invalidTimeZone;

    const time = getUserTime(config, now);
    const dateTime = time.toPlainDateTime().toString({ smallestUnit: "minute" }).replace("T", " ");
    const zone = time.timeZoneId === time.offset ? time.offset : `${time.offset} ${time.timeZoneId}`;
    return `[${WEEKDAYS[time.dayOfWeek - 1]} ${dateTime} ${zone}] `;
  }

  // The turns of one minute share a prefix, because a time zone lookup is slow.
  return (config, now) => {
    const minute = Math.floor(now / 60_000);
    if (last?.config !== config || last.minute !== minute) last = { config, minute, prefix: formatPrefix(config, now) };
    return last.prefix;
  };
}

/** Returns `message` as a request contains it: the content of a user message starts with its `timePrefix`. */
export function applyTimePrefix<Input extends Message>(message: Input): Input {
  if (message.role !== "user" || typeof message.timePrefix !== "string") return message;
  const { content, timePrefix } = message;
  // `join` creates a flat string. One from `+` would halve the speed of `JSON.stringify` for the whole request.
  const addPrefix = (text: string): string => [timePrefix, text].join("");
  if (typeof content === "string") return { ...message, content: addPrefix(content) };
  const [first, ...rest] = content;
  const blocks = first?.type === "text" ? rest : content;
  const text = addPrefix(first?.type === "text" ? first.text : "");
  return { ...message, content: [{ type: "text", text }, ...blocks] };
}
