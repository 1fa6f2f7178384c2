// No-ops for features that oc lacks or provides itself, grouped by feature.
import {
  createRejection,
  defineNoOps,
  returnEmptyList,
  returnEmptyObject,
  returnEmptyText,
  returnFalse,
  returnNothing,
  returnNull,
  toAsync,
} from "./define-no-ops.ts";

const ACP_NO_OPS = {
  ...defineNoOps(returnNull, "readAcpSessionEntry resolveConfiguredAcpBindingRecord"),
  isAcpRuntimeError: returnFalse,
  getAcpSessionManager: () => ({ getSessionStatus: async () => ({ state: "error" }) }),
  ...defineNoOps(
    async () => ({ ok: false, error: "This host has no ACP runtime" }),
    "ensureConfiguredAcpBindingReady ensureConfiguredBindingRouteReady",
  ),
  resolveConfiguredBindingRoute: ({ route }: { route: object }) => ({ bindingResolution: null, route }),
  createAccountScopedConversationBindingManager: ({ accountId }: { accountId?: string }) => ({
    ...defineNoOps(returnNothing, "getByConversationId stop"),
    ...defineNoOps(returnNull, "bindConversation touchConversation unbindConversation"),
    ...defineNoOps(returnEmptyList, "listBySessionKey unbindBySessionKey"),
    accountId,
  }),
  resetAccountScopedConversationBindingsForTests: returnNothing,
};

/** The model picker, command argument menus, `/status`, and a presence that shows the state of credentials. */
const MODEL_PICKER_NO_OPS = {
  ...defineNoOps(
    returnNull,
    "resolveChannelModelOverride resolveCommandArgMenu resolveProfilesUnavailableReason resolveStoredModelOverride",
  ),
  ...defineNoOps(returnEmptyList, "listSkillCommandsForAgents resolveCommandArgChoices"),
  getPreparedModelCatalogSnapshot: returnNothing,
  resolveDirectStatusReplyForSession: toAsync(returnNothing),
  ...defineNoOps(returnFalse, "clearExpiredCooldowns isProfileInCooldown"),
  buildPreparedModelsProviderData: async () => ({
    byProvider: new Map(),
    providers: [],
    modelNames: new Map(),
    modelCatalog: [],
    resolvedDefault: { provider: "", model: "" },
  }),
  formatCommandArgMenuTitle: returnEmptyText,
  loadPreparedModelCatalog: async () => [],
  resolveEffectiveAgentRuntime: () => "openclaw",
};

const matchNoHandler = async () => ({ matched: false, handled: false, duplicate: false });

/** `ask_user` questions, plans, and plugins' handlers for buttons. The host produces none of them. */
const INTERACTION_NO_OPS = {
  ...defineNoOps(
    returnNothing,
    `formatChannelProgressDraftDiffStat normalizeAgentPlanSteps resolveAskUserQuestionOptionIndex
    resolveAskUserQuestionOptionIndices`,
  ),
  formatPlanChecklistLines: returnEmptyList,
  dispatchPluginInteractiveHandler: matchNoHandler,
  createChannelInteractiveDispatcher: () => matchNoHandler,
  createQuestionReactionTargetStore: () => ({
    register: returnFalse,
    has: returnFalse,
    resolve: async () => false,
    clearForTest: returnNothing,
  }),
  questionGatewayRuntime: {
    ...defineNoOps(
      returnNothing,
      "readAskUserQuestionId readReactionBinding registerChannelDelivery resolveReactionIndex",
    ),
    prepareReactionPayloadForDelivery: returnNull,
    reactionEmojis: [],
    resolveOption: async () => ({ status: "already-terminal", reason: "not-found" }),
    resolveReaction: async () => null,
  },
};

/** Chats with several agents, introductions on joining a room, generated titles, avatars and feedback. */
const CONVERSATION_NO_OPS = {
  ...defineNoOps(
    returnNothing,
    "getGroupThreadDeliverySession resolveGroupThreadConfig resolveGroupThreadMentionFacts",
  ),
  DEFAULT_CHANNEL_FEEDBACK_REFLECTION_COOLDOWN_MS: 300_000,
  createSessionVisibilityChecker: { registerScopedAccessProvider: () => returnNothing },
  generateConversationLabel: async () => null,
  runGroupThread: toAsync(createRejection("chats with several agents")),
  isGroupThreadRouteExclusive: returnFalse,
  recordChannelFeedbackEvent: async () => false,
  reportChannelRoomJoin: async () => ({ kind: "skipped", reason: "disabled" }),
  resolveAgentAvatar: () => ({ kind: "none", reason: "missing" }),
  runChannelFeedbackReflection: async () => ({ status: "empty" }),
};

/**
 * The host does this work for every channel: it fires the message hooks, retries undelivered replies, logs unhandled
 * rejections, and does not start an account whose secret is unresolved. It has no `message` tool to correlate with.
 */
const HOST_MANAGED_NO_OPS = {
  ...defineNoOps(
    returnEmptyObject,
    `buildCanonicalSentMessageHookContext createInternalHookEvent deriveDurableFinalDeliveryRequirements
    deriveInboundMessageHookContext toInternalMessageReceivedContext toInternalMessageSentContext toPluginMessageContext
    toPluginMessageReceivedEvent toPluginMessageSentEvent`,
  ),
  ...defineNoOps(async () => {}, "drainPendingDeliveries readLatestAssistantTextByIdentity triggerInternalHook"),
  ...defineNoOps(
    returnNothing,
    "assertPluginCapabilitySecretAvailable assertSecretOwnerAvailable captureChannelReadAuthority getPluginRuntimeGatewayRequestScope readAgentRunTerminalOutcome",
  ),
  ...defineNoOps(returnFalse, "isReplyPayloadNonTerminalToolErrorWarning isValidAgentHarnessSessionStoreEntry"),
  HEARTBEAT_PROMPT: "",
  createInboundEventDeliveryCorrelation: () => ({ begin: () => returnNothing, notify: returnNothing }),
  isSecretOwnerAvailable: () => true,
  registerUnhandledRejectionHandler: () => returnNothing,
};

export const FEATURE_NO_OPS = {
  ...ACP_NO_OPS,
  ...MODEL_PICKER_NO_OPS,
  ...INTERACTION_NO_OPS,
  ...CONVERSATION_NO_OPS,
  ...HOST_MANAGED_NO_OPS,
};
