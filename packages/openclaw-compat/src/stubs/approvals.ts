// oc requests approvals in text, not with a platform's buttons or reactions, and has no `exec` approvals. These no-ops
// recognize no prompt and authorize no sender. `access/approvers.ts` decides who may send `/approve`.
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

export const createRouteGates = () => ({
  ...defineNoOps(
    returnFalse,
    `canAnyApprovalPotentiallyRouteToChannel canApprovalPotentiallyRouteToChannel isExplicitTargetEligible
    isNativeApprovalHandlerConfigured isSessionApprovalEligible shouldHandleApprovalRequest`,
  ),
});

export const APPROVAL_NO_OPS = {
  ...defineNoOps(
    returnFalse,
    `approvalReactionDecisionSetsMatch doesApprovalRequestSelectChannelAccount hasApprovalReactionHintText
    isApprovalNotFoundError isChannelExecApprovalClientEnabledFromConfig isChannelExecApprovalTargetRecipient
    matchesApprovalRequestFilters shouldSuppressLocalNativeExecApprovalPrompt`,
  ),
  ...defineNoOps(
    returnNull,
    `buildApprovalReactionHint getExecApprovalReplyMetadata normalizeApprovalReactionDecision parseExecApprovalCommandText
    parsePluginBindingApprovalCustomId readApprovalReactionDecisionList readApprovalReactionDeliveredBinding
    readApprovalReactionPresentationBinding readApprovalReactionTargetRecord resolveApprovalRequestSessionConversation
    resolveTypedApprovalReactionTarget`,
  ),
  ...defineNoOps(returnEmptyList, "listApprovalReactionBindings resolveExecApprovalRequestAllowedDecisions"),
  ...defineNoOps(
    returnEmptyText,
    `buildApprovalNativeControlsPromptText buildApprovalResolutionRef buildChannelApprovalExpiredText
    buildChannelApprovalNativeTargetKey buildChannelApprovalResolvedText buildPluginBindingResolvedText
    formatApprovalDecisionLabel formatChannelApprovalResolvedLabel`,
  ),
  ...defineNoOps(
    returnEmptyObject,
    `buildApprovalPendingReplyPayload buildApprovalReactionDeliveredBindingMarker buildApprovalReactionPendingContent
    buildApprovalReactionPendingContentForRequest buildApprovalReactionPromptPayloadForRequest
    buildExecApprovalPendingReplyPayload buildPluginApprovalPendingReplyPayload buildPluginApprovalResolvedReplyPayload
    buildTypedExecApprovalPendingReplyPayload buildTypedPluginApprovalPendingReplyPayload
    createChannelApprovalNativeRuntimeAdapter createLazyChannelApprovalNativeRuntimeAdapter
    createNativeApprovalMessagingTargetResolvers resolveExecApprovalCommandDisplay`,
  ),
  ...defineNoOps(
    returnNothing,
    `buildApprovalPresentationFromActionDescriptors buildTypedApprovalPresentation resolvePreparedApprovalAccountId`,
  ),
  CHANNEL_APPROVAL_NATIVE_RUNTIME_CONTEXT_CAPABILITY: "approval.native",
  addApprovalReactionHintToText: ({ text }: { text: string }) => text,
  createApprovalReactionTargetStore: () => ({
    ...defineNoOps(returnNothing, "clearForTest delete register"),
    lookup: async () => null,
  }),
  createChannelApprovalForwardingEvaluator: () =>
    defineNoOps(
      returnFalse,
      "canAnyPotentiallyRoute isExplicitTargetEligible isPotentialRoute isSessionEligible shouldHandleRequest",
    ),
  createChannelApproverDmTargetResolver: () => returnEmptyList,
  createChannelExecApprovalProfile: () => ({
    ...defineNoOps(
      returnFalse,
      "isApprover isAuthorizedSender isClientEnabled shouldHandleRequest shouldSuppressLocalPrompt",
    ),
    resolveTarget: () => "dm",
  }),
  createChannelNativeOriginTargetResolver: () => returnNull,
  createNativeApprovalChannelRouteGates: createRouteGates,
  createNativeApprovalControlRegistry: () => ({
    ...defineNoOps(returnNothing, "complete pruneExpired unregister"),
    createToken: returnEmptyText,
    get: returnNull,
    register: returnFalse,
    settle: async () => ({ kind: "missing" }),
    values: returnEmptyList,
  }),
  createNativeApprovalForwardingFallbackSuppressor: () => returnFalse,
  resolveApprovalKind: () => "plugin",
  resolveApprovalOverGateway: toAsync(createRejection("approval buttons. Use /approve")),
  resolvePluginConversationBindingApproval: async () => ({ status: "expired" }),
  settleApprovalReaction: async () => "denied",
};
