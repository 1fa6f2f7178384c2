import { createRequire } from "node:module";
import type { Agent, Delivery } from "@oc/agent";
import type { ConfigService } from "@oc/config";
import {
  type Clock,
  getErrorMessage,
  type Logger,
  lazy,
  type Observer,
  silentLogger,
  silentObserver,
  systemClock,
  withTimeout,
} from "@oc/core";
import type { Database } from "@oc/db";
import type { Media } from "@oc/media";
import type { Sessions } from "@oc/session-store";
import { type ChannelRegistry, createChannelRegistry } from "./api/channel-registry.ts";
import { createInbound } from "./api/inbound.ts";
import { normalizeTurn } from "./api/normalize-turn.ts";
import { createPluginChannel } from "./api/plugin-channel.ts";
import { createTurnFunctions } from "./api/reply.ts";
import type { PluginChannel } from "./api/types.ts";
import type { AdapterSender } from "./outbound/adapter-sender.ts";
import { createAdapterSender } from "./outbound/adapter-sender.ts";
import { createPairing } from "./pairing/pairing.ts";
import type { PairingStoreAdapter } from "./pairing/port.ts";
import { createSqlPairingAdapter } from "./pairing/sql.ts";
import type { Pairing } from "./pairing/types.ts";
import { type Commands, createCommands } from "./registry/commands.ts";
import { ExpiringSet } from "./registry/expiring-set.ts";
import { createChannelSessions } from "./session/recorder.ts";
import { createPendingReplies } from "./turn/pending-reply.ts";
import { createRecovery } from "./turn/recovery.ts";
import { createRedelivery, type Redelivery } from "./turn/redelivery.ts";
import { SessionQueue } from "./turn/session-queue.ts";

const DEDUPE_TTL_MS = 1_200_000;
const ECHO_TTL_MS = 30_000;
const CLOSE_TIMEOUT_MS = 5000;

export interface ChannelsDeps {
  db: Database;
  /** Stores pairing instead of `db`. */
  adapter?: PairingStoreAdapter;
  sessions: Sessions;
  config: Pick<ConfigService, "current" | "redactor">;
  agent: Agent;
  media: Media;
  clock?: Clock;
  logger?: Logger;
  observer?: Observer;
}

/** The host's API of this package: `runtime.channels`. */
export interface Channels {
  registry: ChannelRegistry;
  commands: Commands;
  pairing: Pairing;
  /**
   * Returns `api.runtime.channel`. Each call copies the namespaces, so a plugin that replaces a function affects no
   * other.
   */
  forPlugin(): PluginChannel;
  /**
   * Sends a subagent's or a heartbeat's reply to its session's last route, or stores it for a retry if the channel
   * fails. Rejects with `CHANNEL_NO_OUTBOUND`.
   */
  deliver(delivery: Delivery): Promise<void>;
  send: Redelivery["sendOnce"];
  canSend: AdapterSender["canSend"];
  /**
   * Takes over orphaned turns, now and until `close`. Call it after the channels are registered and before they start.
   */
  recover(): Promise<void>;
  /**
   * Aborts all turns, and waits up to 5 s. Adopted turns are left for recovery, and queued ones release their claim.
   */
  close(): Promise<void>;
}

/** Creates the channel service. It opens no storage and starts no timer until it is used. */
export function createChannels(deps: ChannelsDeps): Channels {
  const { db, agent, sessions, media, clock = systemClock, logger = silentLogger, observer = silentObserver } = deps;
  const { hooks } = agent;
  const logError = (error: unknown): void => logger.error(`A channel task failed: ${getErrorMessage(error)}`);

  // State
  const channels = createChannelRegistry();
  const commands = createCommands({ clock, logger });
  const dedupeKeys = new ExpiringSet(clock, DEDUPE_TTL_MS);
  const sentKeys = new ExpiringSet(clock, ECHO_TTL_MS);
  const { session, recordTurn, resolvePeerKey } = createChannelSessions({
    sessions,
    config: deps.config,
    channels,
    clock,
    logError,
  });
  const pairing = createPairing({
    adapter: deps.adapter ?? createSqlPairingAdapter(db),
    clock,
    getRules: (channel) => channels.find(channel)?.pairing,
    onRequested(channel, { id: senderId, code, accountId, meta: metadata }) {
      const event = { channel, accountId, senderId, code, metadata };
      void hooks.run("channel_pairing_requested", event, { channelId: channel, accountId });
    },
  });

  // The turn pipeline
  const sessionQueue = new SessionQueue();
  const sender = createAdapterSender({ channels, hooks, sentKeys, db, observer, clock });
  const { pendingTurns } = sessions.transcripts;
  const pendingReplies = createPendingReplies({ pendingTurns, observer, clock, logger });
  const redelivery = createRedelivery({ pendingTurns, pendingReplies, sender, config: deps.config, clock, logger });
  const recovery = createRecovery({
    agent,
    pendingReplies,
    sessionQueue,
    sender,
    redelivery,
    dedupeKeys,
    observer,
    clock,
    logger,
  });
  const getPipeline = lazy(() => {
    const { createTurnPipeline }: typeof import("./turn-pipeline.ts") = createRequire(import.meta.url)(
      "#turn-pipeline",
    );
    const state = { channels, commands, sessionQueue, dedupeKeys, sentKeys };
    const services = { db, agent, hooks, sessions, media, sender, recovery, pendingReplies };
    return createTurnPipeline({ ...state, ...services, redactor: deps.config.redactor, observer, clock, logger });
  });

  // The plugin API
  const turnFunctions = createTurnFunctions(getPipeline, {
    channels,
    getConfig: deps.config.current,
    resolvePeerKey,
    observer,
    clock,
    logger,
  });
  const turnDefaults = {
    channels,
    resolveStorePath: sessions.resolveStorePath,
    recordTurn,
    dispatchReply: turnFunctions.dispatchReplyWithBufferedBlockDispatcher,
  };
  const inbound = createInbound({
    pairing: pairing.api,
    normalizeTurn: (turn) => normalizeTurn(turn, turnDefaults),
    sentKeys,
    clock,
    logger,
  });
  const api = createPluginChannel({
    config: deps.config,
    inbound,
    pairing: pairing.api,
    session,
    turnFunctions,
    channels,
    media,
    observer,
    clock,
    logger,
    logError,
  });

  return {
    registry: channels,
    commands,
    pairing,
    forPlugin() {
      const copies = Object.entries(api).map(([name, namespace]) => [name, { ...namespace }]);
      return Object.fromEntries(copies);
    },
    deliver: redelivery.sendToLastRoute,
    send: redelivery.sendOnce,
    canSend: sender.canSend,
    recover: async () => (channels.list().length > 0 ? recovery.start() : undefined),
    close: lazy(async () => {
      const stopped = Promise.all([sessionQueue.close(), recovery.stop()]);
      const createTimeoutError = () => new Error(`A turn was still running ${CLOSE_TIMEOUT_MS} ms after close()`);
      await withTimeout(systemClock, CLOSE_TIMEOUT_MS, stopped, createTimeoutError).catch(logError);
    }),
  };
}
