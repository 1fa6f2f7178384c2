// oc has no setup wizard: operators edit the config. Plugins build their wizards at import time, and nothing runs them.
import {
  createRejection,
  defineNoOps,
  returnArgument,
  returnEmptyList,
  returnEmptyObject,
  returnEmptyText,
  returnFalse,
  returnNothing,
  returnNull,
  toAsync,
} from "./define-no-ops.ts";

const returnConfig = ({ cfg }: { cfg?: object } = {}): object | undefined => cfg;

export const SETUP_NO_OPS = {
  ...defineNoOps(
    returnEmptyObject,
    `baseUrlTextInput buildSingleChannelSecretPromptState createAccountScopedAllowFromSection
    createAccountScopedGroupAccessSection createAllowFromSection createAllowlistSetupWizardProxy createChannelDmPolicy
    createClackPrompter createCliPathTextInput createDelegatedSetupWizardProxy createDetectedBinaryStatus
    createLegacyCompatChannelDmPolicy createOptionalChannelSetupAdapter createOptionalChannelSetupSurface
    createOptionalChannelSetupWizard createStandardChannelSetupStatus
    createTopLevelChannelDmPolicy defineBundledChannelSetupEntry defineChannelSetupContract defineSetupPluginEntry
    defineTokenCredential`,
  ),
  ...defineNoOps(
    () => ({ applyAccountConfig: returnConfig, applyAccountName: returnConfig, validateInput: returnNull }),
    "createEnvPatchedAccountSetupAdapter createPatchedAccountSetupAdapter",
  ),
  ...defineNoOps(
    returnConfig,
    `applyAccountNameToChannelSection applySetupAccountConfigPatch migrateBaseNameToDefaultAccount
    moveSingleAccountChannelSectionToDefaultAccount patchChannelConfigForAccount patchScopedAccountConfig
    patchTopLevelChannelConfigSection prepareScopedSetupConfig
    setAccountAllowFromForChannel setTopLevelChannelDmPolicyWithAllowFrom`,
  ),
  ...defineNoOps(
    () => returnConfig,
    "createPromptParsedAllowFromForAccount createTopLevelChannelParsedAllowFromPrompt",
  ),
  ...defineNoOps(
    () => returnArgument,
    "createTopLevelChannelAllowFromSetter createTopLevelChannelDmPolicySetter createTopLevelChannelGroupPolicySetter",
  ),
  ...defineNoOps(toAsync(returnEmptyList), "promptResolvedAllowFrom resolveEntriesWithOptionalToken"),
  ...defineNoOps(toAsync(returnNothing), "noteChannelLookupFailure noteChannelLookupSummary"),
  ...defineNoOps(returnNothing, "formatResolvedUnresolvedNote resolveBrewExecutable"),
  ...defineNoOps(returnEmptyText, "formatDocsLink formatPairingApproveHint"),
  ...defineNoOps(toAsync(createRejection("setup wizards")), "extractArchive waitForLocalOAuthCallback"),
  formatCliCommand: returnArgument,
  parseMentionOrPrefixedId: returnNull,
  promptAccountId: async () => "default",
  promptChannelAccessConfig: toAsync(returnNull),
  promptParsedAllowFromForAccount: toAsync(returnConfig),
  resolveSetupAccountId: () => "default",
  ...defineNoOps(
    async ({ cfg }: { cfg?: object }) => ({ cfg, action: "keep" }),
    "promptSingleChannelSecretInput runSingleChannelSecretStep",
  ),
  ...defineNoOps(
    createRejection("OAuth logins in a setup wizard"),
    "generateHexPkceVerifierChallenge generateOAuthState parseOAuthCallbackInput",
  ),
  createDelegatedTextInputShouldPrompt: () => returnFalse,
  createSetupInputPresenceValidator: () => returnNull,
  createSetupTranslator: () => (key: string) => key,
  parseSetupEntriesWithParser: () => ({ entries: [] }),
  parseAllowFromEntries: () => ({ entries: [] }),
  setSetupChannelEnabled: returnArgument,
};
