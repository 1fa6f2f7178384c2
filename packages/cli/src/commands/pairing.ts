import { OcError } from "@oc/core";
import type { Host } from "@oc/host";
import { divertConsole, formatTable, formatTime, type OutputOptions, printResult, toSingleLine } from "../output.ts";
import { withHost } from "../with-host.ts";

interface Options extends OutputOptions {
  account?: string;
}

/** Loads the plugins without starting them, because a channel normalizes the sender id that an approval stores. */
function withChannels(action: (runtime: Host["runtime"]) => Promise<void>): Promise<void> {
  divertConsole();
  return withHost({}, async (host) => {
    await host.loadConfigured();
    await action(host.runtime);
  });
}

export function listRequests(channelFilter: string | undefined, options: Options): Promise<void> {
  return withChannels(async ({ channels, config }) => {
    const channelIds = [
      ...channels.registry.list().map(({ id }) => id),
      ...Object.keys(config.current().channels ?? {}),
    ];
    const requests = [];
    for (const channel of channelFilter ? [channelFilter] : new Set(channelIds)) {
      const pending = await channels.pairing.list({ channel, accountId: options.account });
      requests.push(...pending.map((request) => ({ channel, ...request })));
    }
    const rows = requests.map(({ channel, code, accountId, createdAt, id }) => [
      channel,
      code,
      accountId,
      formatTime(createdAt),
      id,
    ]);
    printResult(requests, options, () =>
      formatTable(["CHANNEL", "CODE", "ACCOUNT", "ASKED", "SENDER"], rows, "No pairing request is pending."),
    );
  });
}

export function decideRequest(
  decision: "approve" | "dismiss",
  channel: string,
  code: string,
  options: Options,
): Promise<void> {
  return withChannels(async ({ channels }) => {
    const request = await channels.pairing[decision]({ channel, code, accountId: options.account });
    const verb = decision === "approve" ? "Approved" : "Dismissed";
    if (request) return printResult(request, options, ({ id }) => `${verb} ${toSingleLine(id)} on ${channel}.`);
    const message = `No pending request on ${channel} has the code ${code}. Codes expire after an hour: see oc pairing list`;
    throw new OcError("PAIRING_UNKNOWN_CODE", message);
  });
}
