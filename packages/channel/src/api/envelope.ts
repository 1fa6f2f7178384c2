import type { Config } from "@oc/config";
import { trimToUndefined } from "@oc/core";

export interface EnvelopeOptions {
  /** `local` (the default), `utc`, `user` or an IANA zone. */
  timezone?: string;
  userTimezone?: string;
  includeTimestamp?: boolean;
  includeElapsed?: boolean;
}

export interface EnvelopeParams {
  channel: string;
  from?: string;
  host?: string;
  ip?: string;
  timestamp?: number | Date;
  previousTimestamp?: number | Date;
  body: string;
  envelope?: EnvelopeOptions;
}

const DATE_FORMAT_OPTIONS: Intl.DateTimeFormatOptions = {
  weekday: "short",
  year: "numeric",
  month: "2-digit",
  day: "2-digit",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
  timeZoneName: "short",
};

/** Returns `agents.defaults.userTimezone` as options for `formatAgentEnvelope`. */
export function resolveEnvelopeFormatOptions(cfg?: Config): EnvelopeOptions {
  const { userTimezone, envelopeTimezone, envelopeTimestamp, envelopeElapsed } = cfg?.agents?.defaults ?? {};
  return {
    timezone: envelopeTimezone ?? userTimezone,
    userTimezone,
    ...(envelopeTimestamp === "off" && { includeTimestamp: false }),
    ...(envelopeElapsed === "off" && { includeElapsed: false }),
  };
}

/** Replaces brackets and line breaks, so that `text` cannot close the header or start a new line. */
const sanitizeHeaderField = (text?: string) =>
  text?.replace(/\s+/g, " ").replaceAll("[", "(").replaceAll("]", ")").trim();

function formatElapsed(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.round(seconds / 60);
  const hours = Math.round(minutes / 60);
  if (seconds < 60) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m`;
  return hours < 48 ? `${hours}h` : `${Math.round(hours / 24)}d`;
}

/** Returns `undefined` for UTC and for an unknown `zone`, which is formatted as UTC. */
function createDateFormat(zone: string): Intl.DateTimeFormat | undefined {
  if (/^(?:utc|gmt)$/i.test(zone)) return undefined;
  try {
    return new Intl.DateTimeFormat("en-US", {
      ...DATE_FORMAT_OPTIONS,
      timeZone: /^(?:local|host)$/i.test(zone) ? undefined : zone,
    });
  } catch {
    return undefined;
  }
}

function formatTimestamp(date: Date, format: Intl.DateTimeFormat | undefined): string {
  if (!format) return `${date.toUTCString().slice(0, 3)} ${date.toISOString().replace(/\.\d+/, "")}`;
  const fields = Object.fromEntries(format.formatToParts(date).map(({ type, value }) => [type, value]));
  return `${fields.weekday} ${fields.year}-${fields.month}-${fields.day} ${fields.hour}:${fields.minute}:${fields.second} ${fields.timeZoneName}`;
}

/** Creates `formatAgentEnvelope`. It caches one `Intl.DateTimeFormat` a zone, because constructing one is slow. */
export function createEnvelopeFormatter(): (params: EnvelopeParams) => string {
  const formats = new Map<string, Intl.DateTimeFormat | undefined>();

  return ({ channel, from, host, ip, timestamp, previousTimestamp, body, envelope = {} }) => {
    const zone = trimToUndefined(envelope.timezone === "user" ? envelope.userTimezone : envelope.timezone) ?? "local";
    const date = new Date(timestamp || Number.NaN);
    const hasTimestamp = envelope.includeTimestamp !== false && !Number.isNaN(date.getTime());
    if (hasTimestamp && !formats.has(zone)) formats.set(zone, createDateFormat(zone));
    const elapsed = date.getTime() - Number(previousTimestamp || Number.NaN);
    const header = [
      sanitizeHeaderField(channel) || "Channel",
      sanitizeHeaderField(from),
      envelope.includeElapsed !== false && elapsed >= 0 && `+${formatElapsed(elapsed)}`,
      sanitizeHeaderField(host),
      sanitizeHeaderField(ip),
      hasTimestamp && formatTimestamp(date, formats.get(zone)),
    ];
    return `[${header.filter(Boolean).join(" ")}] ${body}`;
  };
}
