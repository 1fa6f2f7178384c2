import type { ConfigService } from "@oc/config";
import {
  type Clock,
  getErrorMessage,
  isRecord,
  type Logger,
  type PluginScope,
  type Registration,
  systemClock,
  withTimeout,
} from "@oc/core";
import { AgentError, createRegistrationError } from "../errors.ts";
import type { HookHandler, HookMap, HookName, HookOptions, HostHookMap } from "./hook-map.ts";
import { getDenialReason } from "./permissions.ts";
import { DEFAULT_TIMEOUT_MS, HOOK_POLICIES, HOST_HOOK_POLICIES, type HookResult, NEVER_FIRED } from "./policies.ts";
import type { MergedToolDecision } from "./tool-decision.ts";
import type { FinalizeDecision } from "./types.ts";

const CLOSE_TIMEOUT_MS = 5000;
const ALL_POLICIES = { ...HOOK_POLICIES, ...HOST_HOOK_POLICIES };

type AllHooks = HookMap & HostHookMap;

/** What `run` returns: the type of one handler's result, unless the hook's `merge` builds another. */
type MergedResult<Name extends keyof AllHooks> = Name extends "before_tool_call" | "trusted_tool_policy"
  ? MergedToolDecision
  : Name extends "before_agent_finalize"
    ? { revisions?: FinalizeDecision[] }
    : AllHooks[Name]["result"];

interface Subscription extends HookOptions {
  pluginId: string;
  handler(event: unknown, context: unknown): unknown;
}

/** Stores the hook handlers of all plugins, and runs them according to `HOOK_POLICIES`. */
export class HookBus {
  readonly #config: Pick<ConfigService, "current">;
  readonly #clock: Clock;
  readonly #logger: Logger;
  /** By hook name, in execution order. A list is replaced, never mutated, so a running hook is not affected. */
  readonly #subscriptions = new Map<string, readonly Subscription[]>();
  /** The handler calls in progress, each with the function that rejects it. */
  readonly #pending = new Map<Promise<unknown>, (reason: Error) => void>();
  #closeError: Error | undefined;

  constructor(config: Pick<ConfigService, "current">, clock: Clock, logger: Logger) {
    this.#config = config;
    this.#clock = clock;
    this.#logger = logger;
  }

  /** Implements `api.on`. Throws `HOOK_UNKNOWN`, or `HOOK_DENIED` if the config does not allow the plugin this hook. */
  register<Name extends HookName>(
    { id: pluginId }: PluginScope,
    name: Name,
    handler: HookHandler<Name>,
    options?: HookOptions,
  ): Registration {
    if (!Object.hasOwn(HOOK_POLICIES, name) && !NEVER_FIRED.has(name))
      throw new AgentError("HOOK_UNKNOWN", `Unknown hook name "${name}"`);
    if (typeof handler !== "function") throw createRegistrationError(`The handler of ${name} must be a function`);
    const registration = this.#addSubscription(pluginId, name, handler, options);
    if (!NEVER_FIRED.has(name)) return registration;
    return { ...registration, warnings: [`The plugin registered the hook ${name}, which this host never fires`] };
  }

  /** Subscribes to a hook that `api.on` does not offer. Throws `HOOK_DENIED` as `register` does. */
  registerHostHook<Name extends keyof HostHookMap>(
    { id: pluginId }: PluginScope,
    name: Name,
    handler: (event: HostHookMap[Name]["event"], context: HostHookMap[Name]["context"]) => unknown,
  ): Registration {
    return this.#addSubscription(pluginId, name, handler);
  }

  #addSubscription(pluginId: string, name: string, handler: unknown, options?: HookOptions): Registration {
    const denialReason = getDenialReason(this.#config.current(), pluginId, name);
    if (denialReason) throw new AgentError("HOOK_DENIED", denialReason);
    const subscription = { ...options, pluginId, handler } as Subscription;
    const getSubscriptions = (): readonly Subscription[] => this.#subscriptions.get(name) ?? [];
    const ordered = [...getSubscriptions(), subscription].sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
    this.#subscriptions.set(name, ordered);
    const remove = (): void => {
      this.#subscriptions.set(
        name,
        getSubscriptions().filter((other) => other !== subscription),
      );
    };
    return { names: [name], remove };
  }

  /** Whether `name` has a handler. Callers use it to skip building an expensive event. */
  has(name: keyof AllHooks): boolean {
    return Boolean(this.#subscriptions.get(name)?.length);
  }

  /** Returns the plugins whose handlers `run` would call. */
  listPluginIds(name: keyof AllHooks): string[] {
    return [...new Set(this.#listAllowed(name).map(({ pluginId }) => pluginId))];
  }

  #listAllowed(name: keyof AllHooks): Subscription[] {
    const config = this.#config.current();
    return this.#subscriptions.get(name)?.filter(({ pluginId }) => !getDenialReason(config, pluginId, name)) ?? [];
  }

  /** Runs the handlers and returns their results, merged into `initial`. It never rejects, so it need not be awaited. */
  async run<Name extends keyof AllHooks>(
    name: Name,
    event: AllHooks[Name]["event"],
    context: AllHooks[Name]["context"],
    initial?: MergedResult<Name>,
  ): Promise<MergedResult<Name> | undefined> {
    if (!this.has(name)) return initial;
    const allowed = this.#listAllowed(name);
    const { merge, isFinal, chainedField } = ALL_POLICIES[name];
    if (!merge) {
      await Promise.all(allowed.map((subscription) => this.#callHandler(name, subscription, event, context)));
      return undefined;
    }

    let merged = initial as HookResult | undefined;
    for (const subscription of allowed) {
      const chained = chainedField && merged?.[chainedField] !== undefined && { [chainedField]: merged[chainedField] };
      const call = { pluginId: subscription.pluginId, event: { ...event, ...chained } as HookResult };
      const result = await this.#callHandler(name, subscription, call.event, context);
      if (!isRecord(result)) continue;
      merged = merge(merged ?? {}, result, call);
      if (isFinal?.(merged)) break;
    }
    return merged as MergedResult<Name> | undefined;
  }

  /** Waits up to 5 s for the handlers in progress, and then abandons them. */
  async close(): Promise<void> {
    const createTimeoutError = (): Error =>
      new Error(`A hook handler is still running ${CLOSE_TIMEOUT_MS} ms after close()`);
    await withTimeout(
      systemClock,
      CLOSE_TIMEOUT_MS,
      Promise.allSettled(this.#pending.keys()),
      createTimeoutError,
    ).catch((error: unknown) => this.#logger.warn(getErrorMessage(error)));
    this.#closeError = new AgentError("AGENT_CLOSED", "the host is closed");
    for (const rejectCall of this.#pending.values()) rejectCall(this.#closeError);
  }

  async #callHandler(
    name: keyof AllHooks,
    subscription: Subscription,
    event: unknown,
    context: unknown,
  ): Promise<unknown> {
    const { pluginId, handler, timeoutMs = ALL_POLICIES[name].timeoutMs ?? DEFAULT_TIMEOUT_MS } = subscription;
    const { promise: result, resolve, reject } = Promise.withResolvers();
    const onTimeout = (): void => reject(new Error(`timed out after ${timeoutMs} ms (timeoutMs)`));
    const cancelTimer = timeoutMs > 0 ? this.#clock.after(timeoutMs, onTimeout) : undefined;
    this.#pending.set(result, reject);
    if (this.#closeError) reject(this.#closeError);
    else Promise.try(handler, event, context).then(resolve, reject);
    try {
      return await result;
    } catch (error) {
      this.#logger.warn(`The ${name} hook of the plugin ${pluginId} failed: ${getErrorMessage(error)}`);
      return ALL_POLICIES[name].createFailureResult?.(pluginId);
    } finally {
      cancelTimer?.();
      this.#pending.delete(result);
    }
  }
}
