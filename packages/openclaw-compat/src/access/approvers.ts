// Builds a channel's `approvalCapability`, which decides who may send `/approve`.
import type { ApprovalActor, ApprovalCapability } from "@oc/channel";
import { createRouteGates } from "../stubs/approvals.ts";
import { resolveApprovalApprovers } from "./sender-authorization.ts";

type AccountRef = Omit<ApprovalActor, "senderId">;
type ApproverParams = Parameters<typeof resolveApprovalApprovers>[0];
type ApproverInputs = Pick<ApproverParams, "explicit" | "allowFrom" | "extraAllowFrom" | "defaultTo">;

interface AuthParams extends Pick<ApproverParams, "normalizeApprover" | "normalizeDefaultTo"> {
  resolveInputs(account: AccountRef): ApproverInputs;
  normalizeSenderId?(senderId: string): string | undefined;
  isWildcardAuthorized?(match: {
    purpose: "sender" | "action";
    senderId?: string;
    inputs: ApproverInputs;
    approvers: string[];
  }): boolean;
}

/** Without approvers, `approvalAuth` authorizes every sender, so that command authorization alone decides. */
export function createChannelApprovalAuth(params: AuthParams) {
  const { resolveInputs, normalizeApprover, normalizeSenderId = normalizeApprover } = params;

  function isAuthorized(purpose: "sender" | "action", actor: ApprovalActor): boolean {
    const inputs = resolveInputs(actor);
    const approvers = resolveApprovalApprovers({ ...params, ...inputs });
    const senderId = actor.senderId ? normalizeSenderId(actor.senderId) : undefined;
    if (params.isWildcardAuthorized?.({ purpose, senderId, inputs, approvers })) return true;
    return approvers.length === 0 ? purpose === "action" : approvers.includes(senderId ?? "");
  }

  return {
    resolveApprovers: (account: AccountRef) => resolveApprovalApprovers({ ...params, ...resolveInputs(account) }),
    isAuthorizedSender: (actor: ApprovalActor) => isAuthorized("sender", actor),
    approvalAuth: { authorizeActorAction: (actor: ApprovalActor) => ({ authorized: isAuthorized("action", actor) }) },
  };
}

export function createResolvedApproverActionAuthAdapter(
  params: Pick<AuthParams, "normalizeSenderId"> & { resolveApprovers(account: AccountRef): string[] },
): ApprovalCapability {
  return createChannelApprovalAuth({
    normalizeSenderId: params.normalizeSenderId,
    normalizeApprover: (id) => String(id).trim(),
    resolveInputs: (account) => ({ explicit: params.resolveApprovers(account) }),
  }).approvalAuth;
}

/** Every approval in oc is of OpenClaw's kind `plugin`. The parameters for approval buttons are ignored. */
export function createApproverRestrictedNativeApprovalCapability(params: {
  isExecAuthorizedSender(actor: ApprovalActor): boolean;
  isPluginAuthorizedSender?(actor: ApprovalActor): boolean;
}): ApprovalCapability {
  const isApprover = params.isPluginAuthorizedSender ?? params.isExecAuthorizedSender;
  return { authorizeActorAction: (actor) => ({ authorized: isApprover(actor) }) };
}

export function createChannelApprovalCapability({ authorizeActorAction }: ApprovalCapability): ApprovalCapability {
  return { authorizeActorAction };
}

export const splitChannelApprovalCapability = (capability: ApprovalCapability): { auth: ApprovalCapability } => ({
  auth: createChannelApprovalCapability(capability),
});

export const createApproverRestrictedNativeApprovalAdapter = (
  params: Parameters<typeof createApproverRestrictedNativeApprovalCapability>[0],
) => splitChannelApprovalCapability(createApproverRestrictedNativeApprovalCapability(params));

/** `routing` selects no request, because the host sends every prompt as text. */
export function createApproverRestrictedNativeApprovalCapabilityFromForwardingRoutes(params: ApprovalCapability) {
  return { capability: createChannelApprovalCapability(params), routing: createRouteGates() };
}
