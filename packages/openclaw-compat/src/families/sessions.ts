// Agents, sessions, transcripts and system events.
import type { ChatType } from "@oc/channel";
import { getErrorMessage } from "@oc/core";
import type { PluginRuntime, Runtime } from "@oc/runtime";
import { buildOutboundBaseSessionKey, resolveThreadSessionKeys } from "../channel/routing.ts";
import type { IngressCommandRunner } from "../ingress-command.ts";
import type { SdkContext } from "../sdk-context.ts";
import { createRejection } from "../stubs/define-no-ops.ts";

export * from "../channel/session-entries.ts";
export * from "../config/agents.ts";
export { delegateCompactionToRuntime } from "../util/delegate-compaction.ts";

function createHelpers({ runtime, pluginRuntime: { gateway }, sessions = runtime.sessions.api }: SdkContext) {
  const { system } = runtime;
  return {
    buildMemorySystemPromptAddition: runtime.agent.memory.buildSection.bind(runtime.agent.memory),
    enqueueRoutedSystemEvent: (text: string, { sessionKey }: { sessionKey: string }, options?: object) =>
      system.enqueueSystemEvent(text, { ...options, sessionKey }),
    /** Requires a trusted plugin, as `api.runtime.gateway.request` does. */
    callGatewayFromCli: (method: string, _options: unknown, params?: Record<string, unknown>) =>
      gateway.request(method, params),
    async runPluginCommandWithTimeout({ argv, ...options }: { argv: string[]; timeoutMs: number }) {
      const onError = (error: unknown) => ({ code: 1, stdout: "", stderr: getErrorMessage(error) });
      const { code, stdout, stderr } = await system.runCommandWithTimeout(argv, options).catch(onError);
      return { code: code ?? 1, stdout, stderr };
    },
    /** Finds the session under the key that the default routing assigns to the conversation. */
    getConversationSession({
      kind,
      peerId,
      threadId,
      ...address
    }: Record<"agentId" | "channel" | "accountId" | "peerId", string> & { kind: ChatType; threadId?: string }) {
      const baseSessionKey = buildOutboundBaseSessionKey({
        ...address,
        cfg: runtime.config.current(),
        peer: { kind, id: peerId },
      });
      const { sessionKey } = resolveThreadSessionKeys({ baseSessionKey, threadId });
      const entry = sessions.getSessionEntry({ agentId: address.agentId, sessionKey });
      return entry ? { sessionKey, sessionId: entry.sessionId } : undefined;
    },
  };
}

/** The members of the runtime that are SDK exports. */
type RuntimeMembers = Runtime["sessions"]["api"] &
  Runtime["transcripts"]["api"] & {
    loadTranscriptEventsSync: PluginRuntime["agent"]["session"]["loadTranscriptEventsSync"];
    /** `api.runtime.agent.runCommandFromIngress`, always as a non-owner. */
    agentCommandFromIngress: IngressCommandRunner;
    resolveAgentDir: PluginRuntime["agent"]["resolveAgentDir"];
    resolveAgentWorkspaceDir: PluginRuntime["agent"]["resolveAgentWorkspaceDir"];
    resolveAgentOutboundIdentity: PluginRuntime["agent"]["resolveAgentIdentity"];
    resolveAgentIdentity: PluginRuntime["agent"]["resolveAgentIdentity"];
    enqueueSystemEvent: Runtime["system"]["enqueueSystemEvent"];
    requestHeartbeat: PluginRuntime["system"]["requestHeartbeat"];
    peekSystemEventEntries: Runtime["system"]["peekSystemEventEntries"];
    runCommandWithTimeout: Runtime["system"]["runCommandWithTimeout"];
  };

export function bindExports(context: SdkContext): RuntimeMembers & ReturnType<typeof createHelpers> {
  const { runtime, sessions = runtime.sessions.api, transcripts = runtime.transcripts.api } = context;
  const { agent, system: pluginSystem } = context.pluginRuntime;
  const { system } = runtime;
  const { runCommandFromIngress = createRejection("agentCommandFromIngress without @oc/host") } = agent as {
    runCommandFromIngress?: IngressCommandRunner;
  };
  return {
    ...sessions,
    ...transcripts,
    loadTranscriptEventsSync: agent.session.loadTranscriptEventsSync,
    agentCommandFromIngress: async (options) => runCommandFromIngress({ ...options, senderIsOwner: false }),
    resolveAgentDir: agent.resolveAgentDir,
    resolveAgentWorkspaceDir: agent.resolveAgentWorkspaceDir,
    resolveAgentOutboundIdentity: agent.resolveAgentIdentity,
    resolveAgentIdentity: agent.resolveAgentIdentity,
    enqueueSystemEvent: system.enqueueSystemEvent,
    requestHeartbeat: pluginSystem.requestHeartbeat,
    peekSystemEventEntries: system.peekSystemEventEntries,
    runCommandWithTimeout: system.runCommandWithTimeout,
    ...createHelpers(context),
  };
}
