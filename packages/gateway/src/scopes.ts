import type { PluginScope } from "@oc/core";
import { GatewayClientRequestError } from "./errors.ts";

export const SCOPES = [
  "operator.read",
  "operator.write",
  "operator.admin",
  "operator.approvals",
  "operator.pairing",
  "operator.talk.secrets",
] as const;

export type Scope = (typeof SCOPES)[number];

export function isScope(value: unknown): value is Scope {
  return SCOPES.includes(value as Scope);
}

/** `admin` covers all, `write` covers `read`, and nothing else is implied. */
export function hasScope(grantedScopes: readonly string[], requiredScope: string): boolean {
  return (
    grantedScopes.includes(requiredScope) ||
    grantedScopes.includes("operator.admin") ||
    (requiredScope === "operator.read" && grantedScopes.includes("operator.write"))
  );
}

/** Reads `trusted` on each call, because a config reload can revoke it. */
export function requireTrusted({ id, trusted }: PluginScope): void {
  if (trusted) return;
  const message = `Only trusted plugins may call the gateway: set plugins.entries.${id}.trusted to true`;
  throw new GatewayClientRequestError({ code: "FORBIDDEN", message, details: { code: "PLUGIN_NOT_TRUSTED" } });
}

export function requireScopes(grantedScopes: readonly string[], requiredScopes: readonly string[]): void {
  const missingScope = requiredScopes.find((scope) => !hasScope(grantedScopes, scope));
  if (!missingScope) return;
  throw new GatewayClientRequestError({
    code: "FORBIDDEN",
    message: `missing scope: ${missingScope}`,
    details: { code: "MISSING_SCOPE", missingScope, requiredScopes },
  });
}
