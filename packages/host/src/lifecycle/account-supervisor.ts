import { format } from "node:util";
import type { AccountContext, AccountStatus, ChannelPlugin, PluginChannel } from "@oc/channel";
import { type Config, findUnresolved } from "@oc/config";
import {
  type BackoffPolicy,
  type Clock,
  computeBackoff,
  getErrorMessage,
  isRecord,
  type Logger,
  raceWithSignal,
  sleep,
  withTimeout,
} from "@oc/core";

const RESTART_BACKOFF: BackoffPolicy = { initialMs: 5000, maxMs: 300_000 };
const MAX_RESTARTS = 10;
const STOP_TIMEOUT_MS = 5000;

export interface AccountSupervisorDeps {
  plugin: ChannelPlugin;
  channelRuntime: PluginChannel;
  getConfig(): Config;
  clock: Clock;
  logger: Logger;
}

/** Describes an unresolved secret or variable that applies to `accountId`, which must not start on its defaults. Other accounts' settings are ignored. */
function findUnresolvedSetting(cfg: Config, channelId: string, accountId: string): string | undefined {
  const section = cfg.channels?.[channelId];
  const unresolvedError = findUnresolved(cfg, ["channels", channelId]);
  if (!unresolvedError || !isRecord(section) || unresolvedError !== findUnresolved(section, "accounts"))
    return unresolvedError;
  const sharedKeys = Object.keys(section).filter((key) => key !== "accounts");
  return [["accounts", accountId], ...sharedKeys.map((key) => [key])]
    .map((path) => findUnresolved(section, path))
    .find(Boolean);
}

/** Runs one channel account until `stop`, and restarts it with exponential backoff when `startAccount` rejects. */
export class AccountSupervisor {
  status: AccountStatus;
  /** Resolves once the first attempt has called `startAccount`, or has skipped a disabled or unconfigured account. */
  readonly launched: Promise<void>;
  readonly #deps: AccountSupervisorDeps;
  readonly #stopController = new AbortController();
  readonly #supervision: Promise<void>;

  constructor(accountId: string, deps: AccountSupervisorDeps) {
    const launch = Promise.withResolvers<void>();
    this.status = { accountId, running: false };
    this.launched = launch.promise;
    this.#deps = deps;
    this.#supervision = this.#runWithRestarts(launch.resolve);
  }

  stop(): Promise<void> {
    this.#stopController.abort();
    return this.#supervision;
  }

  readonly #updateStatus = (patch: Partial<AccountStatus>): void => {
    this.status = { ...this.status, ...patch, accountId: this.status.accountId };
  };

  async #runWithRestarts(onLaunched: () => void): Promise<void> {
    const { clock, logger } = this.#deps;
    const { signal } = this.#stopController;
    for (let restarts = 0; !signal.aborted; restarts++) {
      const startedAt = clock.now();
      try {
        return await this.#runAttempt(onLaunched);
      } catch (error) {
        if (signal.aborted) return;
        // A run that lasted longer than the maximum backoff resets the restart count.
        if (clock.now() - startedAt > RESTART_BACKOFF.maxMs) restarts = 0;
        const delayMs = computeBackoff(RESTART_BACKOFF, restarts + 1);
        const restartPending = restarts < MAX_RESTARTS;
        const nextStep = restartPending
          ? `Restarting in ${delayMs / 1000} s`
          : "It is not restarted until its config changes";
        logger.error(`The account ${this.status.accountId} failed: ${getErrorMessage(error)}. ${nextStep}`);
        this.#updateStatus({ lastError: getErrorMessage(error), restartPending });
        onLaunched();
        if (!restartPending) return;
        await sleep(clock, delayMs, signal).catch(() => {});
        this.#updateStatus({ restartPending: false, reconnectAttempts: restarts + 1 });
      } finally {
        onLaunched();
      }
    }
  }

  /** Returns `undefined` if the account is disabled or not configured. */
  async #createContext(abortSignal: AbortSignal): Promise<AccountContext | undefined> {
    const { plugin, getConfig, logger, channelRuntime } = this.#deps;
    const cfg = getConfig();
    const { accountId } = this.status;
    const account = plugin.config.resolveAccount(cfg, accountId);
    const enabled = plugin.config.isEnabled?.(account, cfg) ?? !(isRecord(account) && account.enabled === false);
    const lastError = enabled ? findUnresolvedSetting(cfg, plugin.id, accountId) : undefined;
    if (lastError) logger.error(`The account ${accountId} cannot start: ${lastError}`);
    const configured =
      !lastError && ((await raceWithSignal(plugin.config.isConfigured?.(account, cfg), abortSignal)) ?? true);
    this.#updateStatus({ ...plugin.config.describeAccount?.(account, cfg), enabled, configured, lastError });
    if (!enabled || !configured) return undefined;

    const runtime: AccountContext["runtime"] = {
      log: (...args) => logger.info(format(...args)),
      error: (...args) => logger.error(format(...args)),
      exit(code) {
        throw new Error(`The channel called runtime.exit with code ${code}`);
      },
    };
    const status = { getStatus: () => ({ ...this.status }), setStatus: this.#updateStatus };
    return { cfg, accountId, account, abortSignal, log: logger, runtime, channelRuntime, ...status };
  }

  async #runAttempt(onLaunched: () => void): Promise<void> {
    const { plugin, clock, logger } = this.#deps;
    const attempt = new AbortController();
    const context = await this.#createContext(AbortSignal.any([attempt.signal, this.#stopController.signal]));
    if (!context || !plugin.gateway?.startAccount) return;

    this.#updateStatus({ running: true, lastStartAt: clock.now() });
    const started = Promise.try(() => plugin.gateway?.startAccount?.(context));
    onLaunched();
    try {
      // Some channels resolve once their webhook is registered, and are still running. Only a rejection ends the attempt.
      await raceWithSignal(
        started.then(() => new Promise(() => {})),
        context.abortSignal,
      );
    } finally {
      attempt.abort();
      const stopping = Promise.all([
        Promise.try(() => plugin.gateway?.stopAccount?.(context)),
        started.catch(() => {}),
      ]);
      await withTimeout(clock, STOP_TIMEOUT_MS, stopping).catch((error) =>
        logger.warn(`The account ${context.accountId} did not stop: ${getErrorMessage(error)}`),
      );
      this.#updateStatus({ running: false, connected: false, lastStopAt: clock.now() });
    }
  }
}
