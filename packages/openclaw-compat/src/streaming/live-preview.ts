// Final delivery of a reply that may have a preview: by editing the preview, or by a new message that replaces it.
import type { MaybePromise } from "@oc/core";
import {
  createAcceptedChannelDeliveryResult,
  createChannelPartialDeliveryError,
  createPreviewMessageReceipt,
  type DeliveryResult,
  isChannelPartialDeliveryError,
} from "../channel/receipts.ts";

interface Draft {
  id(): unknown;
  flush(): Promise<void>;
  seal?(): Promise<void>;
  discardPending?(): Promise<void>;
  clear(): Promise<unknown>;
}

/** `false`, or a result without `visibleReplySent`, means that nothing was sent. */
type SendOutcome = DeliveryResult | boolean | undefined;

interface PreviewAdapter<Payload> {
  draft?: Draft;
  /** Returning `undefined` sends `payload` as a new message. */
  buildFinalEdit?(payload: Payload): unknown;
  editFinal?(id: unknown, edit: unknown): Promise<SendOutcome>;
  resolveFinalizedId?(id: unknown, edit: unknown): unknown;
  createPreviewReceipt?(id: unknown, edit: unknown): DeliveryResult["receipt"];
  onPreviewFinalized?(id: unknown, receipt: unknown): unknown;
  /** Returns the part of `payload` that an edit cannot carry, such as its media. */
  buildSupplementalPayload?(payload: Payload): Payload | undefined;
  deliverSupplemental?(payload: Payload): Promise<SendOutcome>;
  handlePreviewEditError?(failure: object): MaybePromise<"fallback" | "retain">;
  logPreviewEditFailure?(error: unknown): void;
}

interface DeliveryParams<Payload> {
  kind: string;
  payload: Payload;
  isError?: boolean;
  adapter?: PreviewAdapter<Payload>;
  deliverNormally(payload: Payload): MaybePromise<SendOutcome>;
  onNormalDelivered?(): unknown;
}

interface PreviewResult {
  kind: "normal-delivered" | "normal-skipped" | "preview-finalized" | "preview-retained";
  deliveryResult?: DeliveryResult;
}

const toDeliveryResult = (outcome: SendOutcome): DeliveryResult =>
  typeof outcome === "object" ? { visibleReplySent: true, ...outcome } : { visibleReplySent: outcome !== false };

/** Edits the preview into the final reply. Resolves to `undefined` if a new message must be sent instead. */
async function finalizePreview<Payload>(
  draft: Draft,
  { adapter = {}, payload }: DeliveryParams<Payload>,
): Promise<PreviewResult | undefined> {
  const edit = adapter.buildFinalEdit?.(payload);
  if (edit === undefined || !adapter.editFinal) return undefined;
  await draft.flush();
  const id = draft.id();
  if (id === undefined) return undefined;
  await draft.seal?.();
  let edited: DeliveryResult;
  try {
    edited = toDeliveryResult(await adapter.editFinal(id, edit));
  } catch (error) {
    if (isChannelPartialDeliveryError(error)) throw error;
    adapter.logPreviewEditFailure?.(error);
    return (await adapter.handlePreviewEditError?.({ error, id, edit, payload })) === "retain"
      ? { kind: "preview-retained" }
      : undefined;
  }
  if (!edited.visibleReplySent) return undefined;
  const finalId = adapter.resolveFinalizedId?.(id, edit) ?? id;
  const receipt =
    edited.receipt ?? adapter.createPreviewReceipt?.(finalId, edit) ?? createPreviewMessageReceipt({ id: finalId });
  await adapter.onPreviewFinalized?.(finalId, receipt);
  return { kind: "preview-finalized", deliveryResult: { messageIds: receipt.platformMessageIds, ...edited, receipt } };
}

async function addSupplement<Payload>(
  { adapter, payload, deliverNormally }: DeliveryParams<Payload>,
  preview: DeliveryResult,
): Promise<DeliveryResult> {
  const supplement = adapter?.buildSupplementalPayload?.(payload);
  if (supplement === undefined) return preview;
  try {
    const sent = toDeliveryResult(await (adapter?.deliverSupplemental ?? deliverNormally)(supplement));
    return sent.visibleReplySent
      ? createAcceptedChannelDeliveryResult({ deliveryResults: [preview, sent], content: preview.content })
      : preview;
  } catch (error) {
    throw createChannelPartialDeliveryError(error, preview);
  }
}

interface LifecycleOptions {
  draft?: Draft;
  /** Keeps the preview if the final reply is an error. */
  retainOnError?: boolean;
  /** Whether `cleanup` also deletes the preview of a turn that failed. */
  cleanupUndelivered?: boolean;
  onFinalStarted?(): void;
  onFinalDelivered?(): void;
  onCleanupFailure?(error: unknown): void;
}

const INITIAL_STATE = {
  previewFinalized: false,
  finalStarted: false,
  finalDelivered: false,
  finalSucceeded: false,
  finalFailed: false,
  isPreviewSettled: false,
};

/** Tracks one turn's final reply, and deletes its preview once a message has replaced it. */
export function createLivePreviewLifecycle<Payload>({ draft, ...options }: LifecycleOptions = {}) {
  function startFinal(): void {
    if (!lifecycle.finalStarted) options.onFinalStarted?.();
    lifecycle.finalStarted = true;
  }

  function markDelivered(isError = false): void {
    if (!isError && !lifecycle.finalSucceeded) options.onFinalDelivered?.();
    Object.assign(lifecycle, {
      finalDelivered: true,
      finalFailed: false,
      finalSucceeded: lifecycle.finalSucceeded || !isError,
    });
  }

  async function clearPreview(): Promise<void> {
    if (lifecycle.isPreviewSettled) return;
    try {
      await draft?.discardPending?.();
      lifecycle.isPreviewSettled = (await draft?.clear()) !== false;
    } catch (error) {
      options.onCleanupFailure?.(error);
    }
  }

  async function sendNewMessage(params: DeliveryParams<Payload>): Promise<PreviewResult> {
    const deliveryResult = toDeliveryResult(await params.deliverNormally(params.payload));
    if (deliveryResult.visibleReplySent) await params.onNormalDelivered?.();
    return { kind: deliveryResult.visibleReplySent ? "normal-delivered" : "normal-skipped", deliveryResult };
  }

  async function deliverFinal(params: DeliveryParams<Payload>): Promise<PreviewResult> {
    const edited = draft && !lifecycle.isPreviewSettled ? await finalizePreview(draft, params) : undefined;
    if (edited) {
      lifecycle.isPreviewSettled = true;
      if (!edited.deliveryResult) return edited;
      lifecycle.previewFinalized = true;
      markDelivered(params.isError);
      return { ...edited, deliveryResult: await addSupplement(params, edited.deliveryResult) };
    }
    await draft?.discardPending?.();
    const result = await sendNewMessage(params);
    if (result.kind === "normal-skipped") return result;
    markDelivered(params.isError);
    if (params.isError && options.retainOnError) lifecycle.retainPreview();
    await clearPreview();
    return result;
  }

  const lifecycle = {
    ...INITIAL_STATE,
    async deliver(params: DeliveryParams<Payload>): Promise<PreviewResult> {
      if (params.kind !== "final") return sendNewMessage(params);
      startFinal();
      return deliverFinal(params).catch((error: unknown) => {
        lifecycle.observeFailure();
        throw error;
      });
    },
    /** Records a final reply that was sent by other means. */
    async observeDelivery({ visibleReplySent }: DeliveryResult): Promise<void> {
      if (!visibleReplySent) return;
      startFinal();
      markDelivered();
      await clearPreview();
    },
    observeFailure(): void {
      lifecycle.finalFailed = !lifecycle.finalSucceeded;
    },
    /** After a failed final send the preview remains, because it may be the only copy of the reply. */
    async cleanup({ failed = false } = {}): Promise<void> {
      const isRetained = lifecycle.finalFailed || (failed && !options.cleanupUndelivered && !lifecycle.finalSucceeded);
      await (isRetained ? draft?.discardPending?.() : clearPreview());
    },
    retainPreview(): void {
      lifecycle.isPreviewSettled = true;
    },
    reset(): void {
      Object.assign(lifecycle, INITIAL_STATE);
    },
  };
  return lifecycle;
}

export const defineFinalizableLivePreviewAdapter = <Adapter>(adapter: Adapter): Adapter => adapter;

export function deliverWithFinalizableLivePreviewAdapter<Payload>(
  params: DeliveryParams<Payload>,
): Promise<PreviewResult> {
  return createLivePreviewLifecycle<Payload>({ draft: params.adapter?.draft }).deliver(params);
}
