import { findAgent, getDefaultAgentId } from "@oc/config";
import { type Logger, normalizeAgentId, silentLogger, stripControlCharacters } from "@oc/core";
import { eraseDeletedData } from "@oc/db";
import { openStorage, type Storage } from "@oc/host/storage";

const printWarning = (message: string): void => console.error(stripControlCharacters(message));

/** Prints warnings and errors on standard error. */
export const consoleLogger: Logger = { ...silentLogger, warn: printWarning, error: printWarning };

/** Returns the id from `--agent`, else the default agent's. An unconfigured id is valid but usually a typo, so it warns. */
export function resolveAgentOption({ config }: Storage, { agent }: { agent?: string }): string {
  const defaultId = getDefaultAgentId(config.current());
  const id = normalizeAgentId(agent ?? defaultId);
  if (id !== defaultId && !findAgent(config.current(), id)) printWarning(`The config has no agent ${id}.`);
  return id;
}

/** Runs `action` with one service and no plugins. Creating a whole host would double the command's run time. */
export async function withService<Service extends { close(): Promise<void> }>(
  createService: (storage: Storage) => Service,
  action: (service: Service, storage: Storage) => Promise<void>,
): Promise<void> {
  const storage = await openStorage({ logger: consoleLogger });
  await using stack = new AsyncDisposableStack();
  stack.use(storage.database);
  stack.defer(() => storage.config.close());
  const service = stack.adopt(createService(storage), (created) => created.close());
  await action(service, storage);
}

/** Erases the bytes of deleted rows, and prints a warning if another process prevented that. */
export async function eraseDataOrWarn(database: Storage["database"]): Promise<void> {
  if (!(await eraseDeletedData(database)))
    console.error("The database is busy: the deleted bytes remain in its write-ahead log until that is overwritten.");
}
