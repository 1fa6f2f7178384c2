// oc has no status page, contact directory, allowlist editor, control UI, QA runner or traffic capture.
import {
  defineNoOps,
  returnEmptyList,
  returnEmptyObject,
  returnFalse,
  returnNothing,
  returnNull,
  toAsync,
} from "./define-no-ops.ts";

export const STATUS_NO_OPS = {
  ...defineNoOps(
    returnEmptyObject,
    `buildBaseAccountStatusSnapshot buildBaseChannelStatusSummary buildComputedAccountStatusSnapshot
    buildDmGroupAccountAllowlistAdapter buildLegacyDmAccountAllowlistAdapter buildPassiveChannelStatusSummary
    buildPassiveProbedChannelStatusSummary buildProbeChannelStatusSummary buildTokenChannelStatusSummary
    buildTrafficStatusSummary buildWebhookChannelStatusSummary createAsyncComputedAccountStatusAdapter
    createChannelConfigUiHints createChannelDirectoryAdapter createComputedAccountStatusAdapter
    createDefaultChannelRuntimeState createEmptyChannelDirectoryAdapter createLiveTransportQaCliRegistration
    createRuntimeDirectoryLiveAdapter projectCredentialSnapshotFields standardDmPolicyOpenIssue standardNotConfiguredIssue`,
  ),
  ...defineNoOps(
    returnEmptyList,
    `applyDirectoryQueryAndLimit collectIssuesForEnabledAccounts collectStatusIssuesFromLastError
    listDirectoryEntriesFromSources listDirectoryGroupEntriesFromMapKeysAndAllowFrom listDirectoryUserEntriesFromAllowFrom
    listDirectoryUserEntriesFromAllowFromAndMapKeys listResolvedDirectoryGroupEntriesFromMapKeys
    listResolvedDirectoryUserEntriesFromAllowFrom`,
  ),
  ...defineNoOps(
    () => returnEmptyList,
    `createAccountScopedAllowlistNameResolver createDependentCredentialStatusIssueCollector
    createFlatAllowlistOverrideResolver createInspectedDirectoryEntriesLister createNestedAllowlistOverrideResolver
    createResolvedDirectoryEntriesLister`,
  ),
  ...defineNoOps(
    returnNull,
    "buildControlUiSessionPath readAccountStatusSnapshot readStatusIssueFields resolveEnabledConfiguredAccountId",
  ),
  ...defineNoOps(
    returnNothing,
    `captureHttpExchange captureWsEvent coerceStatusIssueAccountId createDebugProxyWebSocketAgent
    registerSessionDiscussionProvider`,
  ),
  appendMatchMetadata: (message: string) => message,
  isDebugProxyGlobalFetchPatchInstalled: returnFalse,
  resolveDebugProxySettings: () => ({ enabled: false }),
  runLiveTransportQaSuiteCommand: toAsync(returnNothing),
  WIDGET_CDN_ORIGINS: [],
};
