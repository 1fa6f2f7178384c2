// Who may message the bot: allowlists, group policy and pairing.
import {
  classifyAllowlistEntry,
  createPairLoopGuard,
  type RoutedTurn,
  resolvePairLoopGuardSettings,
  type SenderIdentity,
} from "@oc/channel";
import { createPairingExports } from "../access/pairing.ts";
import type { SdkContext } from "../sdk-context.ts";

export { createPairLoopGuard, parseAccessGroupAllowFromEntry, resolvePairLoopGuardSettings } from "@oc/channel";
export * from "../access/action-gates.ts";
export * from "../access/allowlist-resolution.ts";
export * from "../access/allowlists.ts";
export * from "../access/approvers.ts";
export * from "../access/context-visibility.ts";
export * from "../access/group-policy.ts";
export * from "../access/guard-policies.ts";
export * from "../access/scopes.ts";
export * from "../access/sender-authorization.ts";

export const channelIngressRoutes = (...routes: unknown[]): unknown[] => routes.filter(Boolean);
export const defineStableChannelIngressIdentity = (identity: SenderIdentity = {}): SenderIdentity => identity;
export const identityEntryAuthenticationClassifier =
  (identity: SenderIdentity) =>
  (entry: string): string | undefined =>
    classifyAllowlistEntry(identity, entry);

export function bindExports({ runtime, pluginRuntime: { channel } }: SdkContext) {
  const { ingress } = channel.inbound;
  const loopGuard = createPairLoopGuard();
  return {
    recordChannelBotPairLoopAndCheckSuppression: (event: NonNullable<RoutedTurn["botLoopProtection"]>) =>
      loopGuard.recordAndCheck({ ...event, settings: resolvePairLoopGuardSettings(event) }),
    resolvePairingIdLabel: (id: string): string =>
      Object(runtime.channels.registry.find(id)?.pairing).idLabel ?? "userId",
    ...createPairingExports(channel.pairing),
    createChannelIngressResolver: ingress.createResolver,
    resolveChannelMessageIngress: ingress.resolve,
    resolveStableChannelMessageIngress: ingress.resolveStable,
  };
}
