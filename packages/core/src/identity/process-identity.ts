import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { errorCode } from "../errors.ts";
import { lazy } from "../values/lazy.ts";

const IDENTITY = /^(.*)\|([1-9]\d{0,8})\|([^|]*)$/;

/** Returns the trimmed result of `read`, or `""` if the system denies or lacks the information. */
function readOrEmpty(read: () => string): string {
  try {
    return read().trim();
  } catch {
    return "";
  }
}

/** The scope in which a pid and a start time are unique: one boot of one machine, and one container on it. */
const getPidScope = lazy(() =>
  [
    hostname(),
    readOrEmpty(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8")),
    ...["pid", "time"].map((kind) => readOrEmpty(() => readlinkSync(`/proc/self/ns/${kind}`))),
  ].join("|"),
);

/** Returns a process's state letter and start time. Both are `""` if the system does not expose them. */
function inspectProcess(pid: number): { state: string; startedAt: string } {
  if (process.platform === "linux") {
    // The fields follow the command name, which may itself contain spaces and parentheses.
    const stat = readOrEmpty(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0] ?? "", startedAt: fields[19] ?? "" };
  }
  const [state = "", ...date] = readOrEmpty(() =>
    process.getBuiltinModule("node:child_process").execFileSync("/bin/ps", ["-o", "stat=,lstart=", "-p", `${pid}`], {
      encoding: "utf8",
      env: { LC_ALL: "C", TZ: "UTC" },
    }),
  ).split(/\s+/);
  return { state: state.charAt(0), startedAt: date.join(" ") };
}

/** Identifies this process among all that share a database: by machine, boot, container, pid and start time. */
export const getProcessIdentity: () => string = lazy(
  () => `${getPidScope()}|${process.pid}|${inspectProcess(process.pid).startedAt}`,
);

/**
 * Whether the process with this `getProcessIdentity()` is running. A zombie and a reused pid count as dead.
 * Returns `undefined` for a process of another machine, container or boot, which cannot be inspected.
 */
export function isProcessAlive(identity: string): boolean | undefined {
  if (identity === getProcessIdentity()) return true;
  const [, pidScope, pid, startedAt] = IDENTITY.exec(identity) ?? [];
  if (pidScope !== getPidScope()) return undefined;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (errorCode(error) === "ESRCH") return false;
  }
  const status = inspectProcess(Number(pid));
  return status.state !== "Z" && (!status.startedAt || !startedAt || status.startedAt === startedAt);
}
