// oc has no doctor, security audit or secret inventory. It resolves every secret reference in the config itself.
import {
  defineNoOps,
  returnEmptyList,
  returnEmptyObject,
  returnEmptyText,
  returnFalse,
  returnNothing,
  returnNull,
  toAsync,
} from "./define-no-ops.ts";

const keepConfig = ({ cfg }: { cfg: object }) => ({ config: cfg, changes: [] });
const keepEntry = ({ entry }: { entry: object }) => ({ entry, changed: false });
const createCollector = () => returnEmptyList;

export const DOCTOR_NO_OPS = {
  ...defineNoOps(
    createCollector,
    `composeAccountWarningCollectors composeWarningCollectors createAllowlistProviderGroupPolicyWarningCollector
    createAllowlistProviderOpenWarningCollector createAllowlistProviderRestrictSendersWarningCollector
    createAllowlistProviderRouteAllowlistWarningCollector createDangerousNameMatchingMutableAllowlistWarningCollector
    createOpenGroupPolicyRestrictSendersWarningCollector createOpenProviderConfiguredRouteWarningCollector
    createOpenProviderGroupPolicyWarningCollector projectAccountConfigWarningCollector projectAccountWarningCollector
    projectConfigAccountIdWarningCollector projectConfigWarningCollector projectWarningCollector`,
  ),
  ...defineNoOps(
    returnEmptyList,
    `collectChannelAccountScopes collectOpenGroupPolicyRouteAllowlistWarnings collectProviderDangerousNameMatchingScopes
    collectStandardAllowlistLists createChannelSecretTargetRegistryEntries formatPluginInstallPathIssue`,
  ),
  ...defineNoOps(
    returnNothing,
    `collectConditionalChannelFieldAssignments collectNestedChannelFieldAssignments collectNestedChannelTtsAssignments
    collectSecretInputAssignment collectSimpleChannelFieldAssignments getChannelRecord pushAssignment
    pushInactiveSurfaceWarning`,
  ),
  ...defineNoOps(returnEmptyText, "buildOpenGroupPolicyRestrictSendersWarning buildOpenGroupPolicyWarning"),
  archiveLegacyStateSource: toAsync(returnNothing),
  detectPluginInstallPathIssue: toAsync(returnNull),
  getChannelSurface: returnNull,
  warnMissingProviderGroupPolicyFallbackOnce: returnFalse,
  ...defineNoOps(
    returnFalse,
    "hasLegacyAccountStreamingAliases hasLegacyFlatAllowPrivateNetworkAlias isBaseFieldActiveForChannelSurface",
  ),
  ...defineNoOps(
    keepEntry,
    "migrateLegacyFlatAllowPrivateNetworkAlias normalizeChannelAccounts normalizeLegacyDmAliases",
  ),
  ...defineNoOps(returnEmptyObject, "createRestrictSendersChannelSecurity definePluginDoctorMigrationFromPlans"),
  buildMutableAllowEntryDetector: () => returnFalse,
  createConditionalWarningCollector: Object.assign(createCollector.bind(null), { findings: createCollector }),
  createLegacyPrivateNetworkDoctorContract: () => ({ legacyConfigRules: [], normalizeCompatibilityConfig: keepConfig }),
  buildAccountScopedDmSecurityPolicy: returnNull,
  createScopedDmSecurityResolver: () => returnNull,
  createSimpleChannelSecretContract: () => ({
    secretTargetRegistryEntries: [],
    collectRuntimeConfigAssignments: returnNothing,
  }),
  defineChannelAliasMigration: () => ({
    legacyConfigRules: [],
    hasLegacyAliases: returnFalse,
    normalizeChannelConfig: keepConfig,
  }),
  defineKeyMoveMigration: () => ({ hasLegacy: returnFalse, normalize: keepEntry }),
  defineStrayPluginEntryConfigMigration: () => ({
    legacyConfigRule: { path: [], match: returnFalse },
    normalizeConfig: keepConfig,
  }),
  createPersistentDedupeImportEntry: returnEmptyObject,
  detectOpenClawStateDatabaseSchemaMigrations: returnEmptyList,
  repairOpenClawStateDatabaseSchema: () => ({ changes: [], warnings: [] }),
  migratePersistentDedupeLegacyJsonFile: async () => ({ imported: 0, removed: false }),
  normalizeChannelConfigEntries: keepConfig,
  removePluginFromConfig: (config: object) => ({ config, actions: {} }),
  resolveChannelAccountSurface: () => ({ hasExplicitAccounts: false, channelEnabled: false, accounts: [] }),
  stripRetiredChannelKeys: ({ cfg }: { cfg: object }) => ({ config: cfg, changed: false }),
};
