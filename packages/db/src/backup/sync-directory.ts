import { closeSync, fsyncSync, openSync } from "node:fs";

/** Makes the new entries of `directory` durable. Windows cannot sync a directory. */
export function syncDirectory(directory: string): void {
  if (process.platform === "win32") return;
  using stack = new DisposableStack();
  fsyncSync(stack.adopt(openSync(directory, "r"), closeSync));
}
