// Decides whether a channel's `actions` setting enables a message action.
import { getOwnProperty, omitUndefined } from "@oc/core";

export function createActionGate(
  actions?: Record<string, unknown>,
): (action: string, defaultValue?: boolean) => boolean {
  return (action, defaultValue = true) => (getOwnProperty(actions, action) ?? defaultValue) !== false;
}

type ActionGate = ReturnType<typeof createActionGate>;

export const createAccountActionGate = (
  params: Partial<Record<"baseActions" | "accountActions", Record<string, unknown>>>,
): ActionGate => createActionGate({ ...params.baseActions, ...omitUndefined(params.accountActions ?? {}) });

/** Allows an action if any account's gate does. */
export function createUnionActionGate<Account>(
  accounts: Account[],
  createGate: (account: Account) => ActionGate,
): ActionGate {
  const gates = accounts.map((account) => createGate(account));
  return (action, defaultValue) => gates.some((gate) => gate(action, defaultValue));
}
