/** A profile's usage statistics. Times are epoch milliseconds, and 0 means never. */
export interface ProfileUse {
  lastUsedAt: number;
  /** The number of consecutive rejections. */
  failures: number;
  /** Until this time, the profile is tried last. */
  coolUntil: number;
}

export interface ProfileRow extends ProfileUse {
  id: string;
  json: string;
}

/** The storage port for auth profiles. Each call is atomic. */
export interface AuthProfileAdapter {
  /** Returns an agent's profiles, in any order. */
  list(agentId: string): Promise<ProfileRow[]>;
  /** Required only by `peekMode`. */
  listSync?(agentId: string): ProfileRow[];
  /** Adds or overwrites a profile, and sets every `ProfileUse` field to 0. */
  put(agentId: string, id: string, json: string): Promise<void>;
  /** Sets `json` if its current value is `expected`, and returns whether it did. Other fields are unchanged. */
  replace(agentId: string, id: string, json: string, expected: string): Promise<boolean>;
  /** Sets the `ProfileUse` fields. It does nothing if the profile does not exist. */
  recordUse(agentId: string, id: string, use: ProfileUse): Promise<void>;
  /** Returns whether the profile existed. */
  remove(agentId: string, id: string): Promise<boolean>;
}
