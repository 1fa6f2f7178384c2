import { spawnSync } from "node:child_process";

/** Returns a command prefix that limits the network to loopback, or `undefined` if the machine cannot. */
export function getLoopbackOnlyPrefix(): string[] | undefined {
  const flags = [process.getuid?.() === 0 ? "-n" : "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  return spawnSync("unshare", [...flags, "true"]).status === 0 ? ["unshare", ...flags] : undefined;
}
