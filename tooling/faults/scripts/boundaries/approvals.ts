import { createText, createToolRegistration, startHost } from "../boundary-host.ts";

/** Returns the approval that a tool call's `requirement` causes. */
async function requestApproval(directory, requirement) {
  function register(api) {
    createToolRegistration([{ type: "text", text: "ok" }])(api);
    api.on("before_tool_call", () => ({ requireApproval: { title: "Continue?", ...requirement } }));
  }
  await using kit = await startHost(directory, { register });
  kit.approvals.decide("allow-once");
  await kit.runTurn([{ name: "fetch_data" }]);
  return kit.approvals.requests[0];
}

const defineTextBoundary = (limit, field) => ({
  limit,
  attempt: async (size, directory) =>
    (await requestApproval(directory, { [field]: createText(size) })).request[field] === createText(size),
});

export default {
  title: defineTextBoundary(200, "title"),
  description: defineTextBoundary(4000, "description"),
  timeoutMs: {
    limit: 600_000,
    async attempt(timeoutMs, directory) {
      const { createdAtMs, expiresAtMs } = await requestApproval(directory, { timeoutMs });
      return expiresAtMs - createdAtMs === timeoutMs;
    },
  },
};
