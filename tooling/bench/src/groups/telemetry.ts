import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { silentLogger } from "@oc/core";
import type { Group } from "../group.ts";
import { createInstantModelConfig, REPLY } from "../instant-model.ts";
import { assertEqual, getMedian } from "../measure.ts";

const WARM_UP_BLOCKS = 4;
const MEASURED_BLOCKS = 12;
/** Its spans fill one export batch, so each block pays for its own export. */
const MESSAGES_PER_BLOCK = 100;

/** Starts a host. `timeBlock` times messages from the enqueue to the delivery, one at a time, each in a new session. */
async function startTimedHost(parentDirectory: string, config: object, env: Record<string, string>) {
  const stateDir = mkdtempSync(join(parentDirectory, "host-"));
  writeFileSync(join(stateDir, "openclaw.json"), JSON.stringify(config));
  const host = await (await import("@oc/host")).createHost({ stateDir, env, logger: silentLogger });
  const { state, channel } = host.runtime.forPlugin({ id: "chat" });
  const queue = state.openChannelIngressQueue<string>();
  let delivery = Promise.withResolvers<string | undefined>();
  state.runChannelIngressDrain<string>({
    async dispatchClaimedEvent({ id, payload }) {
      await channel.reply.dispatchReplyWithBufferedBlockDispatcher({
        ctx: { Body: payload, SessionKey: `agent:main:chat:direct:${id}`, Provider: "chat", MessageSid: id },
        cfg: host.runtime.config.current(),
        dispatcherOptions: { deliver: async ({ text }) => delivery.resolve(text) },
      });
    },
  });

  async function timeBlock(): Promise<number> {
    const startedAt = performance.now();
    for (let index = 0; index < MESSAGES_PER_BLOCK; index++) {
      delivery = Promise.withResolvers();
      await queue.enqueue(crypto.randomUUID(), "Say hello.");
      assertEqual(await delivery.promise, REPLY);
    }
    return performance.now() - startedAt;
  }
  return { timeBlock, [Symbol.asyncDispose]: () => host.close() };
}

export default {
  rows: [
    {
      name: "telemetry-turn",
      title: "Message with OTLP traces and metrics, relative to one without",
      unit: "ratio",
      limit: 1.15,
      async run({ api }) {
        let exportCount = 0;
        const collector = createServer((request, response) => {
          exportCount++;
          request.resume().on("end", () => response.end());
        });
        await new Promise<void>((resolve) => collector.unref().listen(0, "127.0.0.1", resolve));
        const endpoint = `http://127.0.0.1:${(collector.address() as AddressInfo).port}`;
        const stateDir = api.runtime.state.resolveStateDir();
        const config = await createInstantModelConfig();
        await using traced = await startTimedHost(stateDir, config, { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint });
        await using untraced = await startTimedHost(stateDir, config, {});
        const ratios: number[] = [];
        // Alternating, so that warm-up and other load affect both alike.
        for (let block = -WARM_UP_BLOCKS; block < MEASURED_BLOCKS; block++) {
          const ratio = (await traced.timeBlock()) / (await untraced.timeBlock());
          if (block >= 0) ratios.push(ratio);
        }
        assertEqual(exportCount >= MEASURED_BLOCKS, true);
        return getMedian(ratios);
      },
    },
  ],
} satisfies Group;
