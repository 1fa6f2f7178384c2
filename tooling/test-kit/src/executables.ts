import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";

/** Returns the path of the executable `name` in one of `directories` or on the PATH. */
export function findExecutable(name: string, directories: string[] = []): string | undefined {
  return [...directories, ...(process.env.PATH ?? "").split(delimiter)]
    .map((directory) => join(directory, name))
    .find(existsSync);
}

/** Logs how to install an executable whose tests are skipped. In CI it throws, since nothing may be skipped. */
export function reportMissingExecutable(executable: string, installHint: string): void {
  const message = `${executable} is not installed, so its tests are skipped. To run them: ${installHint}`;
  if (process.env.CI === "true") throw new Error(message);
  console.warn(message);
}

/** Returns a loopback port that nothing listens on. */
export async function findFreePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}
