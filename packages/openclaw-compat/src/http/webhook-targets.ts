// Registers the accounts that listen on a webhook path, and selects one for each request.
import type { IncomingMessage, ServerResponse } from "node:http";
import { posix } from "node:path";
import { type MaybePromise, trimToUndefined } from "@oc/core";
import { sendHttpError } from "./send-http-error.ts";
import { beginWebhookRequestPipelineOrReject, type GuardParams } from "./webhook-guards.ts";

/** Returns `path` with a leading slash and no trailing slash. */
export function normalizeWebhookPath(path: string): string {
  return `/${path.trim().replace(/^\/|\/$/g, "")}`;
}

export function normalizePluginHttpPath(path?: string | null, fallback?: string | null): string | null {
  return (trimToUndefined(path) ?? trimToUndefined(fallback))?.replace(/^\/?/, "/") ?? null;
}

export function resolveWebhookPath(params: {
  webhookPath?: string;
  webhookUrl?: string;
  defaultPath?: string | null;
}): string | null {
  const url = trimToUndefined(params.webhookUrl);
  const path = trimToUndefined(params.webhookPath) ?? (url && URL.parse(url)?.pathname);
  return path ? normalizeWebhookPath(path) : url ? null : (params.defaultPath ?? null);
}

interface TargetHooks<Target> {
  /** May return a teardown function, which is called when the path's last target is unregistered. */
  onFirstPathTarget?(params: { path: string; target: Target }): unknown;
  onLastPathTargetRemoved?(params: { path: string }): void;
}

/** The array is replaced on each change, and `teardown` is copied to each new one. */
type Targets<Target> = Target[] & { teardown?: unknown };

/** Adds a target to `targetsByPath`. Several accounts may share one path. */
export function registerWebhookTarget<Target extends { path: string }>(
  targetsByPath: Map<string, Targets<Target>>,
  input: Target,
  hooks: TargetHooks<Target> = {},
): { target: Target; unregister(): void } {
  const path = normalizeWebhookPath(input.path);
  const target = { ...input, path };
  const existing = targetsByPath.get(path);
  const teardown = existing?.length ? existing.teardown : hooks.onFirstPathTarget?.({ path, target });
  targetsByPath.set(path, Object.assign([...(existing ?? []), target], { teardown }));

  function unregister(): void {
    const current = targetsByPath.get(path);
    if (!current?.includes(target)) return;
    if (current.length > 1) {
      const remaining = current.filter((other) => other !== target);
      targetsByPath.set(path, Object.assign(remaining, { teardown }));
      return;
    }
    targetsByPath.delete(path);
    if (typeof teardown === "function") teardown();
    hooks.onLastPathTargetRemoved?.({ path });
  }

  return { target, unregister };
}

/** Applies the guards and calls `handle`. Returns `false`, leaving the request unhandled, if its path has no target. */
export async function withResolvedWebhookRequestPipeline<Target>(
  params: Omit<GuardParams, "inFlightKey"> & {
    targetsByPath: Map<string, Target[]>;
    inFlightKey?: string | ((match: { req: IncomingMessage; path: string; targets: Target[] }) => string);
    handle(match: { path: string; targets: Target[] }): MaybePromise<unknown>;
  },
): Promise<boolean> {
  const { req } = params;
  const routeKey = canonicalizeWebhookRouteKey(req.url ?? "/");
  const exactPath = normalizeWebhookPath(req.url?.split("?", 1)[0] ?? "/");
  const path = params.targetsByPath.has(exactPath)
    ? exactPath
    : (params.targetsByPath.keys().find((key) => canonicalizeWebhookRouteKey(key) === routeKey) ?? exactPath);
  const targets = params.targetsByPath.get(path);
  if (!targets?.length) return false;
  const { inFlightKey = `${path}:${req.socket?.remoteAddress}` } = params;
  const key = typeof inFlightKey === "function" ? inFlightKey({ req, path, targets }) : inFlightKey;
  const pipeline = beginWebhookRequestPipelineOrReject({ ...params, inFlightKey: key });
  if (!pipeline.ok) return true;
  try {
    await params.handle({ path, targets });
    return true;
  } finally {
    pipeline.release();
  }
}

interface TargetAuthParams<Target, Match> {
  targets: readonly Target[];
  res: ServerResponse;
  isMatch(target: Target): Match;
  unauthorizedStatusCode?: number;
  ambiguousStatusCode?: number;
}

/** Returns the only target that `isMatch` accepts. With none or several, it responds, by default with 401, and returns `null`. */
export function resolveWebhookTargetWithAuthOrRejectSync<Target>(
  params: TargetAuthParams<Target, boolean>,
): Target | null {
  const [target, secondMatch] = params.targets.filter((candidate) => params.isMatch(candidate));
  if (target && !secondMatch) return target;
  if (secondMatch) sendHttpError(params.res, params.ambiguousStatusCode ?? 401, "Ambiguous webhook target");
  else sendHttpError(params.res, params.unauthorizedStatusCode ?? 401, "Unauthorized");
  return null;
}

export async function resolveWebhookTargetWithAuthOrReject<Target>(
  params: TargetAuthParams<Target, MaybePromise<boolean>>,
): Promise<Target | null> {
  const targets: Target[] = [];
  for (const target of params.targets) if (await params.isMatch(target)) targets.push(target);
  return resolveWebhookTargetWithAuthOrRejectSync({ ...params, targets, isMatch: () => true });
}

export function resolveSingleWebhookTarget<Target>(targets: readonly Target[], isMatch: (target: Target) => boolean) {
  const [target, secondMatch] = targets.filter((candidate) => isMatch(candidate));
  return secondMatch ? { kind: "ambiguous" } : target ? { kind: "single", target } : { kind: "none" };
}

/** Returns `path` decoded and in lower case, without a query, dot segments or repeated slashes. */
export function canonicalizeWebhookRouteKey(path: string): string {
  const decoded = process.getBuiltinModule("node:querystring").unescape(path.split("?", 1)[0] ?? "");
  return normalizeWebhookPath(posix.normalize(`/${decoded.trim()}`)).toLowerCase();
}
