// Account status patches for the host, and message acknowledgements for the platform.

export function createAccountStatusSink(params: {
  accountId: string;
  setStatus(patch: object): void;
}): (patch: object) => void {
  return (patch) => params.setStatus({ accountId: params.accountId, ...patch });
}

export function channelReadyPatch(overrides?: object): object {
  return {
    running: true,
    connected: true,
    lifecycle: "ready",
    lastConnectedAt: Date.now(),
    lastError: null,
    ...overrides,
  };
}

export const channelBlockedPatch = (lastError: string, overrides?: object): object => ({
  lifecycle: "blocked",
  terminalDisconnect: true,
  lastError,
  ...overrides,
});

export function channelStoppedPatch(overrides?: object): object {
  return { running: false, connected: false, lifecycle: "stopped", ...overrides };
}

type Stage = "receive_record" | "agent_dispatch" | "durable_send";

/** Tracks the acknowledgement of one message. `ackPolicy` names the stage after which it may be sent. */
export function createMessageReceiveContext({
  onAck,
  onNack,
  ackPolicy = "after_receive_record",
  ...fields
}: {
  ackPolicy?: `after_${Stage}` | "manual";
  onAck?(): unknown;
  onNack?(error: unknown): unknown;
}) {
  async function transitionTo(state: string, notify: () => unknown): Promise<void> {
    if (context.ackState === state) return;
    await notify();
    context.ackState = state;
  }
  const context = {
    ...fields,
    ackPolicy,
    ackState: "pending",
    shouldAckAfter: (stage: Stage): boolean => ackPolicy === `after_${stage}`,
    ack: (): Promise<void> => transitionTo("acked", () => onAck?.()),
    nack: (error: unknown): Promise<void> => transitionTo("nacked", () => onNack?.(error)),
  };
  return context;
}

export const createTransportActivityStatusPatch = (at = Date.now()): object => ({ lastTransportActivityAt: at });
