import { type Clock, DEFAULT_ACCOUNT_ID, trimToUndefined } from "@oc/core";

export interface ActivityScope {
  channel: string;
  accountId?: string | null;
}

export interface LastActivity {
  inboundAt: number | null;
  outboundAt: number | null;
}

/** The time of each account's last inbound and outbound message, stored in memory. */
export interface Activity {
  /** Records a message at `at`, in epoch milliseconds. Default: now. */
  record(params: ActivityScope & { direction: "inbound" | "outbound"; at?: number }): void;
  /** Returns the account's timestamps. Each is `null` until a message in that direction is recorded. */
  get(scope: ActivityScope): LastActivity;
}

const getAccountKey = ({ channel, accountId }: ActivityScope): string =>
  `${channel}\0${trimToUndefined(accountId) ?? DEFAULT_ACCOUNT_ID}`;

export function createActivity(clock: Clock): Activity {
  const accounts = new Map<string, LastActivity>();
  const getActivity: Activity["get"] = (scope) => ({
    inboundAt: null,
    outboundAt: null,
    ...accounts.get(getAccountKey(scope)),
  });
  return {
    record(params) {
      accounts.set(getAccountKey(params), {
        ...getActivity(params),
        [`${params.direction}At`]: params.at ?? clock.now(),
      });
    },
    get: getActivity,
  };
}
