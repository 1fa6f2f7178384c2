import type { Config } from "@oc/config";
import type { PluginRuntime } from "@oc/runtime";
import { createOpenClawMembers } from "../openclaw-members.ts";

type Envelope = Parameters<PluginRuntime["channel"]["reply"]["formatAgentEnvelope"]>[0];
type InboundEnvelope = Envelope & {
  chatType?: string;
  fromMe?: boolean;
  senderLabel?: string;
  sender?: { name?: string; id?: string };
};

/** The removed members that are also SDK exports. */
export interface LegacyExports {
  loadConfig: PluginRuntime["config"]["current"];
  writeConfigFile(nextConfig: Config): ReturnType<PluginRuntime["config"]["replaceConfigFile"]>;
  formatInboundEnvelope(envelope: InboundEnvelope): string;
}

/** Adds the members that OpenClaw has removed from `api.runtime` and that published plugins still call, and its own namespaces. */
export function withLegacyAliases(runtime: PluginRuntime): PluginRuntime {
  const { current, replaceConfigFile } = runtime.config;
  const config = {
    ...runtime.config,
    loadConfig: current,
    writeConfigFile: (nextConfig: Config) => replaceConfigFile({ nextConfig }),
  };

  const { inbound, reply } = runtime.channel;
  function formatInboundEnvelope({
    chatType = "direct",
    fromMe,
    senderLabel,
    sender,
    ...envelope
  }: InboundEnvelope): string {
    const label = /^(direct|dm)$/i.test(chatType) ? fromMe && "(self)" : (senderLabel ?? sender?.name ?? sender?.id);
    return reply.formatAgentEnvelope({ ...envelope, body: label ? `${label}: ${envelope.body}` : envelope.body });
  }
  const channel = { ...runtime.channel, turn: inbound, reply: { ...reply, formatInboundEnvelope } };

  return { ...runtime, ...createOpenClawMembers(runtime), config, channel };
}
