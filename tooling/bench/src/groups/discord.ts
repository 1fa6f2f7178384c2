// Start-up with the published Discord plugin loaded. Its account is configured, and is not connected.
import type { Group, Probe, Work } from "../group.ts";
import { assertEqual } from "../measure.ts";

function measureAfterLoad(read: () => number): Work<Probe> {
  return async ({ api }) => {
    const adapter = await api.runtime.channel.outbound.loadAdapter("discord");
    assertEqual(typeof adapter?.sendText, "function");
    return read();
  };
}

export default {
  config: () => ({ channels: { discord: { enabled: true, token: "token" } } }),
  rows: [
    {
      name: "discord-time",
      title: "Process start to Discord plugin loaded",
      unit: "ms",
      target: 3,
      peers: ["2026.9.6"],
      run: measureAfterLoad(() => process.uptime() * 1000),
    },
    {
      name: "discord-memory",
      title: "Resident memory with the Discord plugin",
      unit: "MB",
      target: 2,
      peers: ["2026.9.6"],
      run: measureAfterLoad(() => process.memoryUsage.rss() / 1e6),
    },
  ],
} satisfies Group;
