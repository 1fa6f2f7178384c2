import { createRejection } from "./define-no-ops.ts";

/**
 * OpenClaw's `api` methods for features that oc does not have. Plugins call them unconditionally in `register`, so they
 * must exist.
 */
const UNSUPPORTED_METHODS = [
  "onConversationBindingResolved",
  "registerAutoEnableProbe",
  "registerBoardWidgetContentKind",
  "registerCodexAppServerExtensionFactory",
  "registerConfigMigration",
  "registerDecisionProvider",
  "registerDetachedTaskRuntime",
  "registerEmbeddingProvider",
  "registerGatewayDiscoveryService",
  "registerHostedMediaResolver",
  "registerInteractiveHandler",
  "registerMemoryCorpusSupplement",
  "registerMemoryEmbeddingProvider",
  "registerMigrationProvider",
  "registerModelCatalogProvider",
  "registerNodeCliFeature",
  "registerRealtimeTranscriptionProvider",
  "registerRealtimeVoiceProvider",
  "registerReload",
  "registerSecurityAuditCollector",
  "registerSessionCatalog",
  "registerTranscriptSourceProvider",
  "registerWebFetchProvider",
  "registerWidgetPresenter",
  "registerWorkerProvider",
];

/** Creates stubs that register nothing and call `warn`, so that the plugin's other registrations take effect. */
export function createUnsupportedMethods(warn: (message: string) => void): object {
  const createStub = (method: string) => (): void =>
    warn(`Skipped the call to api.${method}: this host does not support it`);
  return {
    ...Object.fromEntries(UNSUPPORTED_METHODS.map((method) => [method, createStub(method)])),
    // It restricts access, so the plugin must not load without it.
    registerGatewayAccessPolicy: createRejection("api.registerGatewayAccessPolicy"),
  };
}
