import type { Group } from "../group.ts";
import { createInstantModelConfig, REPLY, startInstantModel } from "../instant-model.ts";
import { assertEqual, timeEach } from "../measure.ts";

export default {
  config: createInstantModelConfig,
  rows: [
    {
      name: "llm-complete",
      title: "`llm.complete`, instant loopback model",
      target: 12,
      // Loaded without its gateway, the older release rescans its manifests on each call.
      peers: ["2026.9.6"],
      async run({ api }) {
        const complete = async (): Promise<void> => {
          const { text } = await api.runtime.llm.complete({ messages: [{ role: "user", content: "Say hello." }] });
          assertEqual(text, REPLY);
        };
        // The first call imports the model client, which would use up the warm-up.
        await complete();
        return timeEach(complete);
      },
      async baseline() {
        const url = `${await startInstantModel()}/chat/completions`;
        return timeEach(async () =>
          assertEqual((await (await fetch(url, { method: "POST" })).text()).includes(REPLY), true),
        );
      },
    },
  ],
} satisfies Group;
