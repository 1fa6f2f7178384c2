import { ConfigError } from "./errors.ts";
import type { AfterWrite, ConfigChange, FollowUp } from "./types.ts";

const READ_AT_START =
  /^(gateway(?!\.(reload|remote|tls|roles|mode|http|nodes\.(pairing|commands|allowCommands|denyCommands))(\.|$))|plugins\.load|storage)(\.|$)/;

export function resolveFollowUp(afterWrite: AfterWrite): FollowUp {
  if (afterWrite.mode === "auto") return { mode: "auto", requiresRestart: false };
  const { mode, reason } = afterWrite;
  if (mode === "restart" || mode === "none") return { mode, reason, requiresRestart: mode === "restart" };
  throw new ConfigError("CONFIG_INVALID", "afterWrite.mode must be auto, restart or none");
}

/** Returns the reason why the host must restart after a change, or `undefined` if it need not. */
export function getRestartReason({ followUp, changedPaths }: ConfigChange): string | undefined {
  if (followUp.mode !== "auto")
    return followUp.requiresRestart ? followUp.reason || "a plugin requested it" : undefined;
  const paths = changedPaths.filter((path) => READ_AT_START.test(path));
  return paths.length ? `${paths.join(", ")} changed` : undefined;
}
