import type { CleanupContext } from "@oc/agent";

/** The argument of `api.lifecycle.registerRuntimeLifecycle`. */
export interface RuntimeLifecycle {
  /** Unique within the plugin. */
  id: string;
  description?: string;
  /** Called when a session is reset or deleted, and when the plugin is unloaded. Timeout 5 s; a failure is logged. */
  cleanup?(context: CleanupContext): unknown;
}

/** `api.lifecycle` */
export interface LifecycleApi {
  /** Aborts when the plugin is unloaded, its load fails, or the host closes. */
  signal: AbortSignal;
  /** Calls `callback` once, after `signal` aborts and while storage is open. Timeout 5 s. Returns the function that removes it. */
  onDispose(callback: () => unknown): () => void;
  /** Registers a `cleanup` for resources that the plugin holds for sessions. */
  registerRuntimeLifecycle(lifecycle: RuntimeLifecycle): void;
}
