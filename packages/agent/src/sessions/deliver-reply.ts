import type { Config } from "@oc/config";
import type { Logger } from "@oc/core";
import type { SessionEntry, Sessions } from "@oc/session-store";
import type { ChatRoute } from "../hooks/types.ts";
import type { ReplyPayload } from "../messages/reply-payload.ts";
import type { SessionTarget } from "../settings/run-session.ts";

/** A reply that is not a response to a channel message. `entry.delivery` contains the session's last route. */
export interface Delivery {
  config: Config;
  agentId: string;
  sessionKey: string;
  entry: SessionEntry;
  payloads: ReplyPayload[];
  /** Replaces the session's last route. */
  route?: ChatRoute;
  /** Present if the reply is a heartbeat's, with the settings that select its recipient. `target` defaults to `last`. */
  heartbeat?: { blocksDirectChats: boolean; target?: string; to?: string; accountId?: string };
}

export interface ReplyDelivererDeps {
  sessions: Pick<Sessions, "get">;
  deliver?(delivery: Delivery): Promise<unknown>;
  logger: Logger;
}

/** Sends `payloads` to the last route of `target`. It does nothing without payloads or a session entry. */
export type DeliverReply = (
  config: Config,
  target: SessionTarget,
  payloads: ReplyPayload[],
  heartbeat?: Delivery["heartbeat"],
  route?: ChatRoute,
) => Promise<void>;

export function createReplyDeliverer({ sessions, deliver, logger }: ReplyDelivererDeps): DeliverReply {
  return async (config, target, payloads, heartbeat, route) => {
    const entry = payloads.length > 0 && (await sessions.get(target));
    if (!entry) return;
    if (deliver) await deliver({ config, ...target, entry, payloads, heartbeat, ...(route && { route }) });
    else logger.warn(`Cannot deliver the reply for sessionKey "${target.sessionKey}": this host has no channels`);
  };
}
