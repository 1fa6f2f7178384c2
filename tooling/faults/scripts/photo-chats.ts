// `seed` stores 8 chats of 40 photos. `chat` runs text turns in all of them at once, and prints the peak memory.
import { randomBytes } from "node:crypto";
import { createRuntime } from "@oc/runtime";

const [mode, stateDir] = process.argv.slice(2);
const sessionIds = Array.from({ length: 8 }, (_, index) => `photos-${index}`);
const runtime = createRuntime({ stateDir, env: {} });

async function storePhotos(sessionId) {
  const append = (role, block) =>
    runtime.transcripts.appendSessionTranscriptMessageByIdentity({
      agentId: "main",
      sessionId,
      message: { role, content: [block] },
    });
  for (let index = 0; index < 40; index++) {
    await append("user", { type: "image", mimeType: "image/jpeg", data: randomBytes(940_000).toString("base64") });
    await append("assistant", { type: "text", text: "ok" });
  }
}

if (mode === "seed") {
  for (const sessionId of sessionIds) await storePhotos(sessionId);
} else {
  for (let turn = 0; turn < 3; turn++)
    await Promise.all(sessionIds.map((sessionId) => runtime.agent.run({ sessionId, prompt: "hi" })));
  console.log(process.resourceUsage().maxRSS >> 10);
}
await runtime.close();
