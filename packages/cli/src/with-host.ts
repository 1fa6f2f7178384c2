import { MAX_TIMER_MS } from "@oc/core";
import { createHost, type Host, type HostOptions } from "@oc/host";

/** How long the process may continue after its host has closed. A plugin can leave a timer or a socket open. */
const EXIT_GRACE_MS = 500;

/** Installs the process handlers of a long-running command. The returned controller aborts on SIGINT or SIGTERM. */
export function stopOnInterrupt(): AbortController {
  const stop = new AbortController();
  // The first signal starts a graceful shutdown, and a later one terminates at once. The delay ignores the duplicate that npm forwards.
  const onSignal = (): void => {
    stop.abort();
    setTimeout(() => process.off("SIGINT", onSignal).off("SIGTERM", onSignal), EXIT_GRACE_MS).unref();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  // The reader of the pipe has closed it.
  process.stdout.on("error", () => stop.abort());
  // If uncaught, this error would be printed to the same broken pipe in a loop.
  process.stderr.on("error", () => {});
  return stop;
}

/** Runs `action` with a new host, closes the host, and then exits the process within `EXIT_GRACE_MS`. */
export async function withHost(options: HostOptions, action: (host: Host) => Promise<unknown>): Promise<void> {
  // The command owns its process, and plugins read their credentials from `process.env`.
  const host = await createHost({ exportEnv: true, ...options });
  // An exception or late rejection from one plugin must not terminate the others.
  process.on("uncaughtException", (error) => {
    host.logUncaughtError(error);
    process.exitCode = 1;
  });
  await using stack = new AsyncDisposableStack();
  const keepAlive = setInterval(() => {}, MAX_TIMER_MS);
  stack.defer(() => {
    clearInterval(keepAlive);
    setTimeout(() => process.stdout.write("", () => process.exit()), EXIT_GRACE_MS).unref();
  });
  try {
    await action(stack.use(host));
  } catch (error) {
    if (error instanceof Error) Reflect.set(error, "message", host.runtime.config.redactor.redactText(error.message));
    throw error;
  }
}
