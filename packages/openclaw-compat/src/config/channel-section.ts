import type { Config } from "@oc/config";
import { getOwnProperty, isRecord } from "@oc/core";

type Fields = Record<string, unknown>;

/** Returns `channels.<key>`, or `{}` if that is not an object. */
export function getChannelSection(cfg: Config, key: string): Fields & { accounts?: Record<string, Fields> } {
  const section = isRecord(cfg.channels) ? getOwnProperty(cfg.channels, key) : undefined;
  return isRecord(section) ? section : {};
}
