import type { z as Zod, ZodObject, ZodRawShape, ZodType } from "zod";
import { omitKeys } from "../util/collections.ts";

/** Builds the schemas that channels nest in their config schemas, with the given instance of zod. */
export function createZodSchemas(z: typeof Zod) {
  const stringList = z.array(z.string()).optional();
  const count = z.number().int().min(0).optional();

  const DmPolicySchema = z.enum(["pairing", "allowlist", "open", "disabled"]);
  const GroupPolicySchema = z.enum(["open", "disabled", "allowlist"]);
  const ContextVisibilityModeSchema = z.enum(["all", "allowlist", "allowlist_quote"]);
  const AllowFromListSchema = z.array(z.union([z.string(), z.number()])).optional();
  const DmConfigSchema = z.looseObject({ historyLimit: count });
  const BlockStreamingCoalesceSchema = z.object({ minChars: count, maxChars: count, idleMs: count });
  const ToolPolicySchema = z.object({ allow: stringList, alsoAllow: stringList, deny: stringList }).optional();
  const MarkdownConfigSchema = z.object({ tables: z.enum(["off", "bullets", "code", "block"]).optional() }).optional();
  const MentionPatternsPolicySchema = z.object({
    mode: z.enum(["allow", "deny"]).optional(),
    allowIn: stringList,
    denyIn: stringList,
  });

  const ReplyRuntimeConfigSchemaShape = {
    historyLimit: count,
    dmHistoryLimit: count,
    contextVisibility: ContextVisibilityModeSchema.optional(),
    dms: z.record(z.string(), DmConfigSchema.optional()).optional(),
    textChunkLimit: z.number().int().positive().optional(),
    streaming: z.looseObject({}).optional(),
    responsePrefix: z.string().optional(),
    mediaMaxMb: z.number().positive().optional(),
  };

  const buildNestedDmConfigSchema = (extraFields?: object) =>
    z
      .object({
        enabled: z.boolean().optional(),
        policy: DmPolicySchema.optional(),
        allowFrom: AllowFromListSchema,
        ...extraFields,
      })
      .optional();

  const buildSecretInputSchema = () =>
    z.union([z.string(), z.object({ source: z.enum(["env", "file", "exec"]), provider: z.string(), id: z.string() })]);

  const buildMultiAccountChannelSchema = (account: ZodObject): ZodObject =>
    account.safeExtend({ accounts: z.object({}).catchall(account).optional(), defaultAccount: z.string().optional() });

  const flag = z.boolean().optional();
  const text = z.string().optional();
  const nativeSetting = z.union([z.boolean(), z.literal("auto")]).optional();

  const ChannelDangerouslyAllowNameMatchingSchema = flag;
  const ChannelSendReadReceiptsSchema = flag;
  const ExecutableTokenSchema = z.string().regex(/^[^-;&|`$<>"'\p{Cc}][^;&|`$<>"'\p{Cc}]*$/u);
  const ReplyToModeSchema = z.enum(["off", "first", "all", "batched"]);
  const MSTeamsReplyStyleSchema = z.enum(["thread", "top-level"]);
  const ProviderCommandsSchema = z.object({ native: nativeSetting, nativeSkills: nativeSetting }).optional();
  const TtsConfigSchema = z.looseObject({}).optional();
  const ChannelImplicitMentionsSchema = z.object({ replyToBot: flag, quotedBot: flag, threadParticipation: flag });
  const ChannelBotLoopProtectionSchema = z.object({
    enabled: flag,
    maxEventsPerWindow: count,
    windowSeconds: count,
    cooldownSeconds: count,
  });
  const ChannelStreamingProgressSchema = z.looseObject({
    maxLines: count,
    maxLineChars: count,
    toolProgress: flag,
  });

  const ChannelDeliveryStreamingConfigSchema = z.object({
    chunkMode: z.enum(["length", "newline"]).optional(),
    block: z.object({ enabled: flag, coalesce: BlockStreamingCoalesceSchema.optional() }).optional(),
  });

  const ChannelPreviewStreamingConfigSchema = ChannelDeliveryStreamingConfigSchema.extend({
    mode: z.enum(["off", "partial", "block", "progress"]).optional(),
    preview: z.looseObject({ toolProgress: flag }).optional(),
    progress: ChannelStreamingProgressSchema.optional(),
  });

  const ChannelGroupEntrySchema = z.object({
    requireMention: flag,
    tools: ToolPolicySchema,
    toolsBySender: z.record(z.string(), ToolPolicySchema).optional(),
    skills: stringList,
    enabled: flag,
    allowFrom: AllowFromListSchema,
    systemPrompt: text,
  });

  const buildGroupEntrySchema = (extraShape: ZodRawShape = {}, { omit = [] }: { omit?: string[] } = {}): ZodObject =>
    z.object({ ...omitKeys(ChannelGroupEntrySchema.shape, omit), ...extraShape });

  const buildChannelAllowBotsSchema = ({ allowMentions = false } = {}) =>
    allowMentions ? z.union([z.boolean(), z.literal("mentions")]).optional() : flag;

  const buildChannelExecApprovalsSchema = (approver: ZodType, extraShape?: ZodRawShape) =>
    z.looseObject({ enabled: nativeSetting, approvers: z.array(approver).optional(), ...extraShape }).optional();

  function buildChannelReactionShape(options: {
    notificationModes?: string[];
    reactionAllowlist?: boolean;
    reactionLevels?: string[];
    ackReaction?: ZodType;
  }): object {
    const { notificationModes, reactionAllowlist, reactionLevels, ackReaction } = options;
    return {
      ...(notificationModes && { reactionNotifications: z.enum(notificationModes).optional() }),
      ...(reactionAllowlist && { reactionAllowlist: AllowFromListSchema }),
      ...(reactionLevels && { reactionLevel: z.enum(reactionLevels).optional() }),
      ...(ackReaction && { ackReaction }),
    };
  }

  /** Returns the keys that every account has, with `overrides`, and the defaults that apply only to the channel's section. */
  function buildChannelAccountSchemaParts({ omit = [], ...overrides }: { omit?: string[] } = {}) {
    const accountShape = {
      ...ReplyRuntimeConfigSchemaShape,
      name: text,
      enabled: flag,
      configWrites: flag,
      capabilities: stringList,
      markdown: MarkdownConfigSchema,
      dmPolicy: DmPolicySchema.optional(),
      groupPolicy: GroupPolicySchema.optional(),
      allowFrom: AllowFromListSchema,
      groupAllowFrom: AllowFromListSchema,
      defaultTo: text,
      mentionPatterns: MentionPatternsPolicySchema.optional(),
      replyToMode: ReplyToModeSchema.optional(),
      heartbeatVisibility: z.looseObject({}).optional(),
      healthMonitor: z.looseObject({}).optional(),
      ...overrides,
    };
    const rootPolicyShape = {
      dmPolicy: DmPolicySchema.default("pairing"),
      groupPolicy: GroupPolicySchema.default("allowlist"),
    };
    return { accountShape: omitKeys(accountShape, omit), rootPolicyShape };
  }

  /** Checks the common keys, and retains the platform's own. */
  const GoogleChatConfigSchema = buildMultiAccountChannelSchema(
    z.looseObject(buildChannelAccountSchemaParts().accountShape),
  );

  return {
    z,
    DmPolicySchema,
    GroupPolicySchema,
    ContextVisibilityModeSchema,
    AllowFromListSchema,
    DmConfigSchema,
    BlockStreamingCoalesceSchema,
    ToolPolicySchema,
    MarkdownConfigSchema,
    MentionPatternsPolicySchema,
    ReplyRuntimeConfigSchemaShape,
    buildNestedDmConfigSchema,
    buildSecretInputSchema,
    buildMultiAccountChannelSchema,
    ChannelDangerouslyAllowNameMatchingSchema,
    ChannelSendReadReceiptsSchema,
    ExecutableTokenSchema,
    ReplyToModeSchema,
    MSTeamsReplyStyleSchema,
    ProviderCommandsSchema,
    TtsConfigSchema,
    ChannelImplicitMentionsSchema,
    ChannelBotLoopProtectionSchema,
    ChannelStreamingProgressSchema,
    ChannelDeliveryStreamingConfigSchema,
    ChannelPreviewStreamingConfigSchema,
    ChannelGroupEntrySchema,
    buildGroupEntrySchema,
    buildChannelAllowBotsSchema,
    buildChannelExecApprovalsSchema,
    buildChannelReactionShape,
    buildChannelAccountSchemaParts,
    GoogleChatConfigSchema,
    buildCatchallMultiAccountChannelSchema: buildMultiAccountChannelSchema,
    WhatsAppConfigSchema: GoogleChatConfigSchema,
  };
}
