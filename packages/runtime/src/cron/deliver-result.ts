import type { ReplyPayload } from "@oc/agent";
import { type Channels, getLastRoute } from "@oc/channel";
import { assertResolved, type ConfigService } from "@oc/config";
import { type Clock, getErrorMessage, normalizeId, omitUndefined } from "@oc/core";
import type { Job, RunContext, RunOutcome } from "@oc/scheduler";
import type { Sessions } from "@oc/session-store";

const WEBHOOK_TIMEOUT_MS = 10_000;

export interface DeliveryDeps {
  channels: Pick<Channels, "send">;
  config: Pick<ConfigService, "current" | "redactor">;
  sessions: Pick<Sessions, "get">;
  clock: Clock;
  fetch?: typeof globalThis.fetch;
}

/** Calls `send` once, and returns the delivery fields of the run's outcome. */
async function attemptDelivery({ config }: DeliveryDeps, job: Job, send: () => Promise<boolean>): Promise<RunOutcome> {
  try {
    const delivered = await send();
    return { delivered, deliveryStatus: delivered ? "delivered" : "not-delivered" };
  } catch (error) {
    const deliveryError = config.redactor.redactText(getErrorMessage(error));
    const failure = { delivered: false, deliveryStatus: "not-delivered", deliveryError } as const;
    return job.delivery?.bestEffort ? failure : { ...failure, status: "error", error: deliveryError };
  }
}

/** Sends `payloads` to the job's recipient, or else along the last route of `session`. */
export function announceReply(
  deps: DeliveryDeps,
  job: Job,
  session: { agentId: string; sessionKey: string },
  payloads: ReplyPayload[],
): Promise<RunOutcome> {
  return attemptDelivery(deps, job, async () => {
    const entry = await deps.sessions.get(session);
    const lastRoute = entry ? getLastRoute(entry, session.sessionKey) : {};
    const { channel: requested = "last", to, accountId, threadId } = job.delivery ?? {};
    const channel = requested === "last" ? lastRoute.channel : normalizeId(requested);
    // The last route's recipient and thread mean nothing on another channel, and its thread nothing in another chat.
    const isSameChannel = channel === lastRoute.channel;
    const isSameChat = isSameChannel && (to ?? lastRoute.to) === lastRoute.to;
    const defaults = isSameChat
      ? { ...lastRoute, chatType: entry?.chatType }
      : isSameChannel && { accountId: lastRoute.accountId };
    return deps.channels.send(
      { ...defaults, ...omitUndefined({ channel, to, accountId, threadId }), ...session },
      payloads,
    );
  });
}

/** Posts the run's `finished` event to the job's URL. */
export function postWebhook(
  deps: DeliveryDeps,
  job: Job,
  outcome: RunOutcome,
  { runId, runAtMs }: RunContext,
): Promise<RunOutcome> {
  const { config, clock, fetch = globalThis.fetch } = deps;
  const { isTransient, status = "ok", ...details } = outcome;
  const { id: jobId, agentId, sessionTarget } = job;
  const durationMs = clock.now() - runAtMs;
  const event = {
    action: "finished",
    jobId,
    job,
    agentId,
    sessionTarget,
    runId,
    runAtMs,
    durationMs,
    status,
    ...details,
  };
  return attemptDelivery(deps, job, async () => {
    const { cron } = config.current();
    assertResolved(cron, "webhookToken");
    const response = await fetch(job.delivery?.to ?? "", {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(cron?.webhookToken && { authorization: `Bearer ${cron.webhookToken}` }),
      },
      body: JSON.stringify(event),
      redirect: "error",
      signal: AbortSignal.timeout(WEBHOOK_TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The webhook responded with HTTP ${response.status}`);
    return true;
  });
}
