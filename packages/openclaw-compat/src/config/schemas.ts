import { isRecord } from "@oc/core";

interface Parser<Value> {
  safeParse(value: unknown): { success: true; data: Value } | { success: false; error?: { issues?: unknown } };
  toJSONSchema?(options: object): object;
}

export function emptyPluginConfigSchema(): Parser<unknown> & { jsonSchema: object } {
  return {
    safeParse: (value) =>
      value === undefined || (isRecord(value) && Object.keys(value).length === 0)
        ? { success: true, data: value }
        : { success: false, error: { issues: [{ path: [], message: "This plugin takes no config" }] } },
    jsonSchema: { type: "object", additionalProperties: false, properties: {} },
  };
}

export function buildChannelConfigSchema(schema: Parser<unknown>, options: { uiHints?: object } = {}) {
  return {
    // A getter, because only setup wizards and catalogs read it.
    get schema(): object {
      return (
        schema.toJSONSchema?.({ target: "draft-07", unrepresentable: "any" }) ?? {
          type: "object",
          additionalProperties: true,
        }
      );
    },
    ...(options.uiHints && { uiHints: options.uiHints }),
    runtime: {
      safeParse(value: unknown): object {
        const result = schema.safeParse(value);
        return result.success ? result : { success: false, issues: result.error?.issues };
      },
    },
  };
}

export const buildJsonChannelConfigSchema = (schema: object): object => ({ schema });

export function safeParseWithSchema<Value>(schema: Parser<Value>, value: unknown): Value | null {
  const result = schema.safeParse(value);
  return result.success ? result.data : null;
}

export function safeParseJsonWithSchema<Value>(schema: Parser<Value>, text: string): Value | null {
  try {
    return safeParseWithSchema(schema, JSON.parse(text));
  } catch {
    return null;
  }
}

interface OpenPolicyCheck {
  policy?: string;
  allowFrom?: (string | number)[];
  ctx: { addIssue(issue: object): void };
}

/** A zod refinement: an `open` policy requires `"*"` in `allowFrom`. */
export function requireOpenAllowFrom({
  policy,
  allowFrom,
  ctx,
  path,
  message,
}: OpenPolicyCheck & { path: unknown[]; message: string }): void {
  if (policy === "open" && !allowFrom?.some((entry) => String(entry).trim() === "*"))
    ctx.addIssue({ code: "custom", path, message });
}

export function requireChannelOpenAllowFrom({ channel, ...check }: OpenPolicyCheck & { channel: string }): void {
  requireOpenAllowFrom({
    ...check,
    path: ["allowFrom"],
    message: `channels.${channel}.dmPolicy "open" needs "*" in allowFrom`,
  });
}

/** A zod refinement: an `allowlist` policy requires an entry in `allowFrom`. */
export function requireAllowlistAllowFrom({
  policy,
  allowFrom,
  ctx,
  ...issue
}: OpenPolicyCheck & { path: unknown[]; message: string }): void {
  if (policy === "allowlist" && !allowFrom?.length) ctx.addIssue({ code: "custom", ...issue });
}

type DmFields = Pick<OpenPolicyCheck, "allowFrom"> & { dmPolicy?: string };

/** Applies both refinements to the channel's section, or to the account `accountId`. */
export function refineChannelDmPolicy({
  channelId,
  value,
  accountId,
  ctx,
}: Pick<OpenPolicyCheck, "ctx"> & {
  channelId: string;
  value: DmFields & { accounts?: Record<string, DmFields> };
  accountId?: string;
}): void {
  const { dmPolicy: policy, allowFrom } = { ...value, ...value.accounts?.[accountId ?? ""] };
  const path = accountId ? ["accounts", accountId, "allowFrom"] : ["allowFrom"];
  const check = {
    policy,
    allowFrom,
    ctx,
    path,
    message: `channels.${channelId}.${path.join(".")} does not fit dmPolicy "${policy}"`,
  };
  requireOpenAllowFrom(check);
  requireAllowlistAllowFrom(check);
}

/** The host redacts secrets by key name and by value, so the schema needs no mark. */
export const registerSensitiveConfigSchema = <Schema>(schema: Schema): Schema => schema;
