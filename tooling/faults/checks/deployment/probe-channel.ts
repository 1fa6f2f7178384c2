import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { probeChats } from "../../src/audit.ts";

/** Returns the scenario's view of the probe plugin's own channel. */
export function createProbeChannel() {
  const outagePath = join(createTempDirectory(), "outage");
  return {
    ...probeChats,
    id: "probe",
    /** The plugins to load besides the probe plugin. */
    pluginPaths: [],
    env: { PROBE_OUTAGE_FILE: outagePath, PROBE_CLAIM_MS: "15000" },
    /** Returns additional config for the host with this index. */
    getConfig: (_hostIndex) => ({}),
    /** Returns the `to` of a job that replies to `chat`. */
    getRecipient: (chat) => chat,
    /** Sends `text` from a sender who may use `/approve`. */
    sendOperatorCommand: (host, text) => host.runCommand("sendOperatorCommand", text),
    setOutage: (isDown) => (isDown ? writeFileSync(outagePath, "") : rmSync(outagePath)),
  };
}
