import * as v from "valibot";
import { defineSection, positiveNumber, strings } from "./common.ts";

export const DEFAULT_GATEWAY_PORT = 18_789;

const secret = { token: v.string(), password: v.string() };

export const gateway = defineSection({
  mode: v.picklist(["local", "remote"]),
  port: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(65_535)),
  publicOrigin: v.string(),
  bind: v.string(),
  customBindHost: v.string(),
  auth: defineSection({
    mode: v.string(),
    ...secret,
    rateLimit: defineSection({
      maxAttempts: positiveNumber,
      windowMs: positiveNumber,
      lockoutMs: positiveNumber,
      exemptLoopback: v.boolean(),
    }),
  }),
  tls: defineSection({
    enabled: v.boolean(),
    autoGenerate: v.boolean(),
    certPath: v.string(),
    keyPath: v.string(),
    caPath: v.string(),
  }),
  http: defineSection({
    securityHeaders: defineSection({
      strictTransportSecurity: v.union([v.pipe(v.string(), v.regex(/^[ -~]*$/, "a header value")), v.literal(false)]),
    }),
  }),
  controlUi: defineSection({ allowedOrigins: strings }),
  remote: defineSection({ url: v.string(), tlsFingerprint: v.string(), ...secret }),
  nodes: defineSection({
    commands: defineSection({ allow: strings, deny: strings }),
    allowCommands: strings,
    denyCommands: strings,
    pairing: defineSection({ autoApproveLocal: v.boolean() }),
    pluginTools: defineSection({ enabled: v.boolean() }),
  }),
  reload: defineSection({ mode: v.string() }),
});
