import { type Config, findDisablingKey } from "@oc/config";
import { getErrorMessage, type Logger } from "@oc/core";
import type { Runtime } from "@oc/runtime";
import type { LoadReport } from "./api/registrations.ts";
import type { ChannelAccounts } from "./lifecycle/channel-accounts.ts";
import type { Services } from "./lifecycle/services.ts";
import type { Loader } from "./loader/loader.ts";

interface RevokerDeps {
  runtime: Pick<Runtime, "config" | "agent">;
  loader: Pick<Loader, "list" | "unload">;
  accounts: Pick<ChannelAccounts, "stop">;
  services: Pick<Services, "stop">;
  logger: Logger;
}

/** Returns why the loaded plugin may no longer run under `config`, if so. */
function findRevocation(
  { agent }: RevokerDeps["runtime"],
  config: Config,
  { id, registered }: LoadReport,
): string | undefined {
  try {
    const { harnesses, cliBackends, contextEngines, compactionProviders } = registered;
    if ([harnesses, cliBackends, contextEngines, compactionProviders].flat().length > 0)
      agent.conversationAccess.assertUnrestricted(id);
    const key = findDisablingKey(config, id);
    return key && `It is disabled by ${key}`;
  } catch (error) {
    return getErrorMessage(error);
  }
}

/** Stops and unloads each loaded plugin that the current config forbids. */
export async function unloadRevokedPlugins({
  runtime,
  loader,
  accounts,
  services,
  logger,
}: RevokerDeps): Promise<void> {
  for (const report of loader.list().reverse()) {
    const reason = findRevocation(runtime, runtime.config.current(), report);
    if (!reason) continue;
    logger.warn(`Unloading the plugin ${report.id} until the host restarts. ${reason}`);
    await Promise.all(report.registered.channels.map((channelId) => accounts.stop(channelId)));
    await services.stop(report.registered.services);
    await loader.unload(report.id);
  }
}
