export { SessionError, type SessionErrorCode } from "./errors.ts";
export type { LockedSession, TurnScope } from "./operations/lock-turn.ts";
export type { OwnerRegistry } from "./ownership/owners.ts";
export type * from "./port.ts";
export { createSessions, type SessionSettings, type Sessions, type SessionsDeps } from "./sessions.ts";
export { createSqlSessionAdapter } from "./sql/adapter.ts";
export { schema as sessionSchema } from "./sql/schema.ts";
export type * from "./types.ts";
