import type { ChunkMode, TableMode } from "@oc/channel-text";
import type { Config } from "@oc/config";
import { findFirstPositive } from "@oc/core";
import type { ChannelLookup } from "../model/channel-adapters.ts";
import { normalizePlatformId } from "../model/ids.ts";
import { type AccountRef, readSetting } from "./sections.ts";

const DEFAULT_CHUNK_LIMIT = 4000;
const TABLE_MODES = new Set<unknown>(["off", "bullets", "code", "block"]);

/** The built-in `webchat` channel has no config section. */
function toAccountRef(cfg?: Config, channel?: string, accountId?: string | null): AccountRef {
  return normalizePlatformId(channel) === "webchat" ? {} : { cfg, channel, accountId };
}

export function resolveTextChunkLimit(
  cfg: Config | undefined,
  channel?: string,
  accountId?: string | null,
  options?: { fallbackLimit?: number },
): number {
  const configured = readSetting(toAccountRef(cfg, channel, accountId), (section) =>
    findFirstPositive(section.textChunkLimit),
  );
  return configured ?? findFirstPositive(options?.fallbackLimit) ?? DEFAULT_CHUNK_LIMIT;
}

export function resolveChunkMode(cfg: Config | undefined, channel?: string, accountId?: string | null): ChunkMode {
  const mode = readSetting(toAccountRef(cfg, channel, accountId), ({ streaming }) => streaming?.chunkMode);
  return mode === "newline" ? mode : "length";
}

export type TableModeParams = AccountRef & { supportsBlockTables?: boolean };

export function resolveMarkdownTableMode(channels: ChannelLookup, params: TableModeParams): TableMode {
  const plugin = channels.find(params.channel);
  if (!plugin) return "code";
  const configured = readSetting({ ...params, channel: plugin.id }, ({ markdown }) =>
    TABLE_MODES.has(markdown?.tables) ? markdown?.tables : undefined,
  );
  const mode = configured ?? plugin.messaging?.defaultMarkdownTableMode ?? "code";
  return mode === "block" && !params.supportsBlockTables ? "code" : mode;
}
