import {
  type Clock,
  DEFAULT_ACCOUNT_ID,
  getErrorMessage,
  InFlight,
  type Observer,
  type PluginScope,
  silentObserver,
  systemClock,
  trimToUndefined,
  validatePluginId,
  withTimeout,
} from "@oc/core";
import type { Database } from "@oc/db";
import { CallOrder } from "./call-order.ts";
import { createInvalidInputError } from "./errors.ts";
import type { IngressAdapter } from "./port.ts";
import { createQueue } from "./queue.ts";
import type { QueueIdentity } from "./records.ts";
import { createSqlIngressAdapter } from "./sql/adapter.ts";
import type { IngressQueue, IngressQueueOptions, PluginIngressQueues } from "./types.ts";
import { validateName } from "./validation.ts";

const MAX_ACCOUNT_BYTES = 256;
/** Bounds `close`, because `recoverStaleClaims` awaits the caller's callbacks, which may never settle. */
const CLOSE_TIMEOUT_MS = 5000;

export type IngressQueuesDeps = ({ db: Database; adapter?: IngressAdapter } | { adapter: IngressAdapter }) & {
  clock?: Clock;
  observer?: Observer;
};

export interface IngressQueues {
  forPlugin(scope: PluginScope): PluginIngressQueues;
  /** Returns every plugin's queues that have events, each with an open handle. */
  listQueues(): Promise<(QueueIdentity & { queue: IngressQueue })[]>;
  /** Waits up to 5 s for calls in progress. It does not close the database or adapter, which the caller owns. */
  close(): Promise<void>;
}

function createQueueIdentity(pluginId: string, accountId: unknown): QueueIdentity {
  try {
    validatePluginId(pluginId);
  } catch (error) {
    throw createInvalidInputError(getErrorMessage(error));
  }
  const input = typeof accountId === "string" ? trimToUndefined(accountId) : accountId;
  const account = validateName("accountId", input ?? DEFAULT_ACCOUNT_ID, MAX_ACCOUNT_BYTES);
  return { channelId: pluginId, accountId: account, queueName: JSON.stringify([pluginId, account]) };
}

/** Creates the ingress queue service on `adapter`, or else on the SQL adapter for `db`. */
export function createIngressQueues(deps: IngressQueuesDeps): IngressQueues {
  const { clock = systemClock, observer = silentObserver } = deps;
  const adapter = "db" in deps ? (deps.adapter ?? createSqlIngressAdapter(deps.db)) : deps.adapter;
  const orders = new Map<string, CallOrder>();
  const calls = new InFlight();

  function openQueue(identity: QueueIdentity, now = (): number => clock.now()): IngressQueue {
    if (typeof now !== "function")
      throw createInvalidInputError("now must be a function that returns epoch milliseconds");
    const name = identity.queueName;
    const order = orders.getOrInsertComputed(name, () => new CallOrder());
    return createQueue({ adapter, identity, name, order, observer, now }, calls);
  }

  return {
    forPlugin: (scope) => ({
      openChannelIngressQueue: <P, M, C>(options?: IngressQueueOptions) =>
        openQueue(createQueueIdentity(scope.id, options?.accountId), options?.now) as IngressQueue<P, M, C>,
    }),
    async listQueues() {
      return (await adapter.listQueues()).map((name) => {
        const identity = createQueueIdentity(...(JSON.parse(name) as [string, string]));
        return { ...identity, queue: openQueue(identity) };
      });
    },
    close: () => withTimeout(systemClock, CLOSE_TIMEOUT_MS, calls.idle()).catch(() => {}),
  };
}
