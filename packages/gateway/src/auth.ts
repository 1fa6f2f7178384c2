// A separate entry point for webhook code, which needs these and no server.
export { type AuthRateLimiter, type AuthRateLimitOptions, createAuthRateLimiter } from "./auth/rate-limiter.ts";
export { safeEqualSecret } from "./auth/secret-comparison.ts";
