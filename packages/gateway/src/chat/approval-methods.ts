import type { Approvals } from "@oc/agent";
import { errorCode, getErrorMessage } from "@oc/core";
import * as v from "valibot";
import { type Connection, type Connections, isInAudience } from "../connections.ts";
import { defineMethod, type Method } from "../dispatcher.ts";
import { createInvalidRequestError } from "../errors.ts";
import { nonEmptyString } from "../protocol.ts";

const AUDIENCE = { scope: "operator.approvals" } as const;
const APPROVERS = { ...AUDIENCE, cap: "approvals" };

const resolveParams = v.object({ id: nonEmptyString, decision: v.picklist(["allow-once", "allow-always", "deny"]) });

/** Broadcasts approvals. Only a client with `approvals` in `caps` counts as an approver. */
export function relayApprovals(approvals: Approvals, connections: Connections): void {
  /** The function that removes each approver. */
  const approvers = new Map<Connection, () => void>();
  connections.onOpen((connection) => {
    if (isInAudience(connection, APPROVERS)) approvers.set(connection, approvals.addApprover());
  });
  connections.onClose((connection) => {
    approvers.get(connection)?.();
    approvers.delete(connection);
  });
  approvals.addRoute({
    onRequested(approval) {
      connections.broadcast("plugin.approval.requested", approval, AUDIENCE);
      return approvers.size > 0;
    },
    onResolved: (resolved) => connections.broadcast("plugin.approval.resolved", resolved, AUDIENCE),
  });
}

/** Creates the methods `plugin.approval.*`. */
export function createApprovalMethods(approvals: Approvals): Record<string, Method> {
  return {
    "plugin.approval.list": defineMethod(AUDIENCE.scope, v.object({}), () => approvals.list()),

    "plugin.approval.resolve": defineMethod(AUDIENCE.scope, resolveParams, async ({ id, decision }, { client }) => {
      const { displayName, id: clientId } = client.connect.client;
      await approvals.resolve(id, decision, displayName ?? clientId).catch((error: unknown) => {
        const code = errorCode(error);
        throw code?.startsWith("APPROVAL_") ? createInvalidRequestError(getErrorMessage(error), { code }) : error;
      });
      return { ok: true };
    }),
  };
}
