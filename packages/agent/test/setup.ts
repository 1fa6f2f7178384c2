import { createAgent } from "@oc/agent";
import { silentLogger } from "@oc/core";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, startModelServer } from "@oc/test-kit";
import { onTestFinished } from "vitest";

export const plugin = { id: "plugin" };
export const SESSION_KEY = "agent:main:s";
export const createTextResult = (value) => ({ content: [{ type: "text", text: value }] });
export const createToolCallReply = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
export const createErrorReply = (status) => (response) => response.writeHead(status).end('{"error":{"message":"no"}}');
export const createTool = (name, execute) => ({ name, description: name, parameters: { type: "object" }, execute });

/** A scripted reply that never completes. `invoked` resolves with its argument. */
export function createPendingReply() {
  const { promise: invoked, resolve: reply } = Promise.withResolvers();
  return { invoked, reply };
}

/** Creates a runtime with a scripted model. `defaults` and `provider` are merged into the config. */
export async function setUp(script = [], { config = {}, defaults = {}, provider = {}, ...options } = {}) {
  const model = await startModelServer(...script);
  const providers = { mock: { ...model.config.models.providers.mock, ...provider } };
  const agents = { ...config.agents, defaults: { model: "mock/model", ...defaults } };
  const stateDir = createTempDirectory({ "openclaw.json": { ...config, models: { providers }, agents } });
  const warnings = [];
  const logger = { ...silentLogger, warn: (message) => warnings.push(message) };
  const openRuntime = (overrides?) => {
    const opened = createRuntime({ stateDir, env: {}, logger, ...options, ...overrides });
    onTestFinished(opened.close);
    return opened;
  };
  const runtime = openRuntime();
  const api = runtime.forPlugin(plugin);
  const events = [];
  api.events.onAgentEvent((event) => events.push(event));
  const base = { sessionId: "s", runId: "r", workspaceDir: stateDir, prompt: "hi", timeoutMs: 0 };

  return {
    ...{ runtime, api, agent: runtime.agent, model, stateDir, events, warnings, openRuntime },
    runAgent: (overrides?) => api.agent.runEmbeddedAgent({ ...base, ...overrides }),
    getSentMessages: () => model.requests.at(-1).body.messages.slice(1),
    getSystemPrompt: () => model.requests.at(-1).body.messages[0].content,
    getToolNames: () => model.requests.at(-1).body.tools?.map((item) => item.function.name),
    readStoredMessages: (sessionKey = SESSION_KEY) => runtime.agent.readMessages({ sessionKey }),
    async appendMessages(...messages) {
      for (const message of messages)
        await runtime.transcripts.appendSessionTranscriptMessageByIdentity({
          agentId: "main",
          sessionId: "s",
          message,
        });
    },
    /** Creates a second agent service on the same runtime, which records its deliveries. */
    createAgentWithDelivery() {
      const delivered = [];
      const deliver = async ({ sessionKey, payloads }) => delivered.push([sessionKey, payloads[0].text]);
      const agent = createAgent({ ...runtime, ...options, auth: runtime.modelAuth, deliver });
      onTestFinished(agent.close);
      return { agent, delivered };
    },
  };
}

export const getContents = (messages) => messages.map(({ content }) => content);
export const getRoles = (messages) => messages.map(({ role }) => role);
