import { crc32 } from "node:zlib";
import type { SharedV4ProviderMetadata } from "@ai-sdk/provider";
import { isRecord, omitNullish, type ThinkingBlock, tryParseJson } from "@oc/core";

interface Signed {
  signature?: string;
}

/** Returns `undefined` for a signature in another format, which an imported transcript may contain. */
export function readSignature({ signature }: Signed): SharedV4ProviderMetadata | undefined {
  const value = signature && tryParseJson(signature);
  return isRecord(value) ? (value as SharedV4ProviderMetadata) : undefined;
}

/** Merges the SDK's `metadata`, which may arrive in several chunks, into `block.signature` for later requests. */
export function mergeSignature<Block extends Signed>(
  block: Block,
  metadata: SharedV4ProviderMetadata | undefined,
): Block {
  for (const [vendor, fields] of Object.entries(metadata ?? {})) {
    const presentFields = omitNullish(fields);
    if (Object.keys(presentFields).length === 0) continue;
    const existing = readSignature(block);
    block.signature = JSON.stringify({
      ...existing,
      [vendor]: { ...existing?.[vendor], ...presentFields },
    });
  }
  return block;
}

/** The vendor signs the reasoning text, which the transcript may later redact. The checksum detects that change. */
export function addChecksums(block: ThinkingBlock, prefixChecksum: number | undefined): void {
  if (block.signature) mergeSignature(block, { oc: { checksum: crc32(block.thinking), prefixChecksum } });
}

export function isAltered(block: ThinkingBlock): boolean {
  const checksum = readSignature(block)?.oc?.checksum;
  return checksum !== undefined && checksum !== crc32(block.thinking);
}
