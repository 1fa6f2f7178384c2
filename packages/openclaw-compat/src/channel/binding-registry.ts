// Bindings of a conversation, such as a thread, to a session. Each channel account stores its own, in an adapter.
import type { AgentRoute } from "@oc/channel";
import { normalizeAccountId, normalizeId, OcError, parseSessionKey } from "@oc/core";
import { deriveLastRoutePolicy } from "./routing.ts";

type Account = { channel: string; accountId?: string };
type Conversation = Account & { conversationId: string };
type Binding = { bindingId: string; targetSessionKey: string; metadata?: Record<string, unknown> };

interface BindingAdapter extends Account {
  capabilities?: object;
  bind?(input: object): Promise<Binding | null>;
  unbind?(input: object): Promise<Binding[]>;
  listBySession(sessionKey: string): Binding[];
  resolveByConversation(conversation: Conversation): Binding | null;
  touch?(bindingId: string, at?: number): void;
}

export const isPluginOwnedSessionBindingRecord = (binding?: Pick<Binding, "metadata"> | null): boolean =>
  binding?.metadata?.pluginBindingOwner === "plugin";

/** Redirects `route` to the session that the inspected conversation is bound to. */
export function inspectRuntimeConversationBindingRoute({
  route,
  inspection,
}: {
  route: AgentRoute;
  inspection: { binding?: Binding | null };
}) {
  const bindingRecord = inspection.binding ?? null;
  if (!bindingRecord || isPluginOwnedSessionBindingRecord(bindingRecord))
    return { bindingOwnerAvailable: true, bindingRecord, route };
  const sessionKey = bindingRecord.targetSessionKey;
  const agentId = parseSessionKey(sessionKey)?.agentId ?? route.agentId;
  const boundRoute = {
    ...route,
    agentId,
    sessionKey,
    lastRoutePolicy: deriveLastRoutePolicy({ ...route, sessionKey }),
    matchedBy: "binding.channel",
  };
  return {
    bindingOwnerAvailable: true,
    bindingRecord,
    boundSessionKey: sessionKey,
    boundAgentId: agentId,
    route: boundRoute,
  };
}

export function createBindingRegistry() {
  const adapters = new Map<string, BindingAdapter>();
  const getKey = ({ channel, accountId }: Account): string =>
    `${normalizeId(channel)}:${normalizeAccountId(accountId)}`;
  const listAdapters = (scope?: Account): BindingAdapter[] =>
    [...adapters.values()].filter((adapter) => !scope || getKey(adapter) === getKey(scope));
  const resolveByConversation = (conversation: Conversation) =>
    adapters.get(getKey(conversation))?.resolveByConversation(conversation) ?? null;

  function touch(bindingId: string, at?: number, scope?: Account): void {
    for (const adapter of listAdapters(scope)) adapter.touch?.(bindingId, at);
  }

  function resolveRoute(
    params: Conversation & { route: AgentRoute; conversation?: Conversation; touchBinding?: boolean },
  ) {
    const { route, conversation = params, touchBinding = true } = params;
    const binding = resolveByConversation(conversation);
    if (binding && touchBinding) touch(binding.bindingId, undefined, conversation);
    return inspectRuntimeConversationBindingRoute({ route, inspection: { binding } });
  }

  const service = {
    resolveByConversation,
    resolveByConversationAsync: async (conversation: Conversation) => resolveByConversation(conversation),
    touch,
    touchAsync: async (...args: Parameters<typeof touch>) => touch(...args),
    listBySession: (sessionKey: string) => listAdapters().flatMap((adapter) => adapter.listBySession(sessionKey)),
    unbind: async (input: { scope?: Account }) =>
      (await Promise.all(listAdapters(input.scope).map((adapter) => adapter.unbind?.(input) ?? []))).flat(),
    getCapabilities(account: Account) {
      const adapter = adapters.get(getKey(account));
      return {
        adapterAvailable: Boolean(adapter),
        bindSupported: Boolean(adapter?.bind),
        unbindSupported: Boolean(adapter?.unbind),
        placements: [],
        ...adapter?.capabilities,
      };
    },
    async bind(input: { conversation: Conversation }): Promise<Binding> {
      const binding = await adapters.get(getKey(input.conversation))?.bind?.(input);
      if (!binding)
        throw new OcError(
          "BINDING_CREATE_FAILED",
          `The account ${getKey(input.conversation)} cannot bind the conversation`,
        );
      return binding;
    },
  };

  return {
    getSessionBindingService: () => service,
    registerSessionBindingAdapter: (adapter: BindingAdapter): void => void adapters.set(getKey(adapter), adapter),
    unregisterSessionBindingAdapter({ adapter, ...account }: Account & { adapter?: BindingAdapter }): void {
      if (!adapter || adapters.get(getKey(account)) === adapter) adapters.delete(getKey(account));
    },
    inspectConversationBinding: (conversation: Conversation) => ({
      status: "available",
      binding: resolveByConversation(conversation),
    }),
    resolveRuntimeConversationBindingRoute: resolveRoute,
    resolveRuntimeConversationBindingRouteAsync: async (params: Parameters<typeof resolveRoute>[0]) =>
      resolveRoute(params),
  };
}
