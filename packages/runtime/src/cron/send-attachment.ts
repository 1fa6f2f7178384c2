import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { Agent } from "@oc/agent";
import { type Channels, getLastRoute } from "@oc/channel";
import { type ConfigService, qualifySession } from "@oc/config";
import { getErrorMessage, type Logger, type PluginScope } from "@oc/core";
import { parseFields } from "@oc/scheduler";
import type { Sessions } from "@oc/session-store";
import * as v from "valibot";
import type { AttachmentParams, AttachmentResult } from "./workflow-types.ts";

const MAX_FILE_BYTES = 25 * 1024 * 1024;
const IGNORED_OPTIONS = ["forceDocument", "captionFormat", "channelHints"];

const paramsSchema = v.object({
  sessionKey: v.pipe(v.string(), v.trim(), v.nonEmpty()),
  files: v.pipe(v.array(v.object({ path: v.string() })), v.minLength(1), v.maxLength(10)),
  text: v.optional(v.string()),
  threadId: v.optional(v.union([v.string(), v.number()])),
  maxBytes: v.optional(v.number(), MAX_FILE_BYTES),
});

export interface AttachmentDeps {
  agent: Pick<Agent, "resolveAgentWorkspaceDir">;
  channels: Pick<Channels, "send">;
  config: Pick<ConfigService, "current">;
  sessions: Pick<Sessions, "get">;
  logger: Logger;
}

/** Implements `sendSessionAttachment`. It never rejects. */
export async function sendAttachment(
  { agent, channels, config, sessions, logger }: AttachmentDeps,
  scope: PluginScope,
  params: AttachmentParams,
): Promise<AttachmentResult> {
  try {
    if (!scope.trusted) throw new Error("sendSessionAttachment requires a trusted plugin");
    const { sessionKey, files, text, threadId, maxBytes } = parseFields(paramsSchema, params);
    for (const option of IGNORED_OPTIONS.filter((name) => name in params))
      logger.warn(`The option ${option} of sendSessionAttachment has no effect (plugin ${scope.id})`);
    const session = qualifySession(config.current(), { sessionKey });
    const entry = await sessions.get(session);
    const route = entry && getLastRoute(entry, session.sessionKey);
    if (!route?.channel || !route.to) throw new Error(`The session "${sessionKey}" has no last route`);
    const workspaceDir = agent.resolveAgentWorkspaceDir(config.current(), session.agentId);
    const mediaUrls = files.map(({ path }) => resolve(workspaceDir, path));
    const byteLimit = Math.min(maxBytes, MAX_FILE_BYTES);
    for (const path of mediaUrls) {
      const stats = await stat(path);
      if (!stats.isFile() || stats.size > byteLimit)
        throw new Error(`${path} must be a regular file of at most ${byteLimit} bytes`);
    }
    const target = { ...route, ...session, chatType: entry?.chatType, threadId: threadId ?? route.threadId };
    if (!(await channels.send(target, [{ text, mediaUrls }])))
      throw new Error("The send policy or a hook cancelled the message");
    return { ok: true, channel: route.channel, deliveredTo: route.to, count: mediaUrls.length };
  } catch (error) {
    return { ok: false, error: getErrorMessage(error) };
  }
}
