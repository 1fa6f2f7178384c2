import { join } from "node:path";
import type { Clock } from "@oc/core";

const FILE_TTL_MS = 5 * 60_000;
const PREFIX = "oc-tts-";

export interface AudioFiles {
  write(audio: Uint8Array, extension: string): Promise<string>;
  /** Cancels the timers. Files remain, since a caller may still be sending them; the next host deletes them. */
  close(): void;
}

/** Writes private temporary files, and deletes each after 5 minutes. */
export function createAudioFiles(tempDir: () => string, clock: Clock): AudioFiles {
  const timers = new Set<() => void>();
  let swept: Promise<unknown> | undefined;
  const loadFs = () => process.getBuiltinModule("node:fs/promises");
  const removeDirectory = (directory: string): Promise<void> =>
    loadFs()
      .rm(directory, { recursive: true, force: true })
      .catch(() => {});

  async function removeExpiredFiles(root: string): Promise<void> {
    for (const name of await loadFs().readdir(root)) {
      const stats =
        name.startsWith(PREFIX) &&
        (await loadFs()
          .lstat(join(root, name))
          .catch(() => undefined));
      if (stats && stats.mtimeMs < clock.now() - FILE_TTL_MS) await removeDirectory(join(root, name));
    }
  }

  return {
    async write(audio, extension) {
      const root = tempDir();
      swept ??= removeExpiredFiles(root).catch(() => {});
      await swept;
      const directory = await loadFs().mkdtemp(join(root, PREFIX));
      const onExpired = (): void => {
        timers.delete(cancel);
        void removeDirectory(directory);
      };
      const cancel = clock.after(FILE_TTL_MS, onExpired, { background: true });
      timers.add(cancel);
      const path = join(directory, `voice.${/\w{1,16}$/.exec(extension ?? "")?.[0] ?? "bin"}`);
      await loadFs().writeFile(path, audio, { mode: 0o600 });
      return path;
    },
    close() {
      for (const cancel of timers) cancel();
    },
  };
}
