import { fileURLToPath } from "node:url";
import type { ChannelPlugin } from "@oc/channel";
import { isRecord, OcError } from "@oc/core";
import type { PluginApi, PluginEntry } from "@oc/plugin-sdk";
import type { PluginRuntime } from "@oc/runtime";
import { createAttachedChannelResultAdapter, type Senders } from "../channel/send-adapters.ts";

export interface ChannelEntry extends Omit<PluginEntry, "register"> {
  registerCliMetadata?(api: PluginApi): void;
  registerFull?(api: PluginApi): void;
  registerCapabilities?(api: PluginApi): void;
}

function createChannelEntry(entry: ChannelEntry, registerChannel: (api: PluginApi) => void): PluginEntry {
  const { id, name, description, registerCliMetadata, registerFull, registerCapabilities } = entry;
  return {
    id,
    name,
    description,
    register(api) {
      const mode = api.registrationMode;
      if (mode !== "tool-discovery" && mode !== "cli-metadata") registerChannel(api);
      if (mode === "full" || mode === "discovery" || mode === "cli-metadata") registerCliMetadata?.(api);
      if (mode === "full" || mode === "tool-discovery") registerFull?.(api);
      if (mode === "full" || mode === "discovery" || mode === "tool-discovery") registerCapabilities?.(api);
    },
  };
}

export function defineChannelPluginEntry(
  entry: ChannelEntry & { plugin: ChannelPlugin; setRuntime?(runtime: PluginRuntime): void },
): PluginEntry {
  return createChannelEntry(entry, (api) => {
    api.registerChannel({ plugin: entry.plugin });
    entry.setRuntime?.(api.runtime);
  });
}

/** Identifies an export of one of the plugin's files. */
export interface ExportRef {
  specifier: string;
  exportName?: string;
}

/** Creates the entry helpers that load a file synchronously, as the same module instance that `import()` returns. */
export function createBundledEntryExports(requireFile: (file: string) => unknown) {
  function loadBundledEntryExportSync(importMetaUrl: string, { specifier, exportName }: ExportRef): unknown {
    const module = Object(requireFile(fileURLToPath(new URL(specifier, importMetaUrl))));
    const value = exportName ? (module[exportName] ?? module.default?.[exportName]) : (module.default ?? module);
    if (value === undefined) throw new OcError("PLUGIN_LOAD_FAILED", `${specifier} does not export ${exportName}`);
    return value;
  }

  const defineBundledChannelEntry = (
    entry: ChannelEntry & { importMetaUrl: string; plugin: ExportRef; runtime?: ExportRef },
  ): PluginEntry =>
    createChannelEntry(entry, (api) => {
      const loadExport = <Value>(ref: ExportRef): Value =>
        loadBundledEntryExportSync(entry.importMetaUrl, ref) as Value;
      api.registerChannel({ plugin: loadExport<ChannelPlugin>(entry.plugin) });
      if (entry.runtime) loadExport<(runtime: PluginRuntime) => void>(entry.runtime)(api.runtime);
    });

  return { loadBundledEntryExportSync, defineBundledChannelEntry };
}

type Fields = Record<string, unknown>;

export const createChannelPluginBase = (base: Fields): Fields => base;

interface ChatChannelParams {
  base: Fields;
  security?: Fields;
  threading?: Fields;
  pairing?: Fields & { text?: Fields & { notify?(params: object): unknown } };
  outbound?: Fields & { base?: Fields; attachedResults?: Senders & { channel: string } };
}

export function createChatChannelPlugin({ base, security, threading, pairing, outbound }: ChatChannelParams): Fields {
  const text = pairing?.text;
  const adapters = {
    security,
    threading,
    pairing: text
      ? { ...text, notifyApproval: (params: object) => text.notify?.({ ...params, message: text.message }) }
      : pairing,
    outbound: outbound?.attachedResults
      ? { ...outbound.base, ...createAttachedChannelResultAdapter(outbound.attachedResults) }
      : outbound,
  };
  return { ...base, ...Object.fromEntries(Object.entries(adapters).filter(([, adapter]) => isRecord(adapter))) };
}

/** Derives the metadata from `id`: oc has no catalog of bundled channels. */
export const getChatChannelMeta = (id: string): Fields => ({
  id,
  label: id.replace(/^./, (first) => first.toUpperCase()),
});

export function readPluginPackageVersion(params: {
  require(path: string): { version?: string };
  candidates?: string[];
  fallback?: string;
}): string {
  for (const path of params.candidates ?? ["../package.json", "./package.json", "../../package.json"]) {
    try {
      const { version } = params.require(path);
      if (version) return version;
    } catch {
      // A bundle is at a different directory depth than its source, so try the next candidate.
    }
  }
  return params.fallback ?? "unknown";
}
