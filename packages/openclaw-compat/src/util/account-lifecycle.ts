/** Calls `onAbort` and resolves when `signal` aborts. Without a signal it never resolves. */
export async function waitUntilAbort(signal?: AbortSignal, onAbort?: () => unknown): Promise<void> {
  if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener("abort", resolve, { once: true }));
  await onAbort?.();
}

export async function waitForAbortSignal(signal?: AbortSignal): Promise<void> {
  if (signal) await waitUntilAbort(signal);
}

export async function runStoppablePassiveMonitor(params: {
  abortSignal?: AbortSignal;
  start(): Promise<{ stop(): unknown }>;
}): Promise<void> {
  await runPassiveAccountLifecycle({
    abortSignal: params.abortSignal,
    start: () => params.start(),
    stop: (monitor) => monitor.stop(),
  });
}

export async function runPassiveAccountLifecycle<Handle>(params: {
  abortSignal?: AbortSignal;
  start(): Promise<Handle>;
  stop?(handle: Handle): unknown;
  onStop?(): unknown;
}): Promise<void> {
  const handle = await params.start();
  await waitUntilAbort(params.abortSignal, () => params.stop?.(handle));
  await params.onStop?.();
}

/** Resolves when `server` closes. When `abortSignal` aborts, `onAbort` must close it. */
export async function keepHttpServerTaskAlive(params: {
  server: NodeJS.EventEmitter;
  abortSignal?: AbortSignal;
  onAbort?(): unknown;
}): Promise<void> {
  const closed = new Promise((resolve) => params.server.once("close", resolve));
  await Promise.race([closed, waitUntilAbort(params.abortSignal, params.onAbort).then(() => closed)]);
}
