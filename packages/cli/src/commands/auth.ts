import { createInterface } from "node:readline";
import { OcError } from "@oc/core";
import { createLeases } from "@oc/lease";
import { createModelAuth, type ModelAuth } from "@oc/model-auth";
import { formatTable, formatTime, type OutputOptions, printResult } from "../output.ts";
import { resolveAgentOption, withService } from "../with-service.ts";

interface Options extends OutputOptions {
  agent?: string;
}

interface AddOptions extends Options {
  id?: string;
  env?: string;
  token?: boolean;
}

type Profiles = ModelAuth["profiles"];

function withProfiles(options: Options, action: (profiles: Profiles, agentId: string) => Promise<void>): Promise<void> {
  return withService(
    ({ database: db, config }) => createModelAuth({ db, config, locks: createLeases({ db }) }),
    ({ profiles }, storage) => action(profiles, resolveAgentOption(storage, options)),
  );
}

/** Messages never include the argument's value, which may be a misplaced key. */
const createInputError = (message: string): OcError => new OcError("AUTH_INVALID_INPUT", message);

/** Reads the secret from standard input without echo. An argument would be visible in shell history and to other users. */
async function readSecret(): Promise<string> {
  const terminal = process.stdin.isTTY;
  // `createInterface` disables echo, so it precedes the prompt. In raw mode, Ctrl-C no longer raises SIGINT by itself.
  const lines = createInterface({ input: process.stdin, terminal });
  lines.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  if (terminal) console.error("Paste the secret and press Enter. It is not shown.");
  let text = "";
  for await (const line of lines) {
    text += `${line}\n`;
    if (terminal) break;
  }
  lines.close();
  if (/^[!-~]+$/.test(text.trim())) return text.trim();
  throw createInputError("Pass only the secret on standard input: one line of ASCII, with no spaces");
}

export async function addProfile([provider = "", ...excessArguments]: string[], options: AddOptions): Promise<void> {
  const { id = `${provider.toLowerCase()}:default`, env, token } = options;
  if (!provider.trim() || excessArguments.length > 0)
    throw createInputError(
      "Name only the provider, as in: oc auth add openai. The secret is asked for, or read from a pipe",
    );
  if (env !== undefined && !/^[A-Z_][A-Z0-9_]*$/.test(env))
    throw createInputError('--env takes the upper-case name of a variable, with no "$", as in: --env OPENAI_API_KEY');
  await withProfiles(options, async (profiles, agentId) => {
    const reference = env ? ({ source: "env", provider: "default", id: env } as const) : undefined;
    const secret = reference ? undefined : await readSecret();
    await profiles.add(
      agentId,
      id,
      token
        ? { type: "token", provider, token: secret, tokenRef: reference }
        : { type: "api_key", provider, key: secret, keyRef: reference },
    );
    printResult({ id, agentId }, options, () => `Stored ${id} for the agent ${agentId}.`);
  });
}

export function listProfiles(options: Options): Promise<void> {
  return withProfiles(options, async (profiles, agentId) =>
    printResult(await profiles.list(agentId), options, (stored) =>
      formatTable(
        ["ID", "PROVIDER", "TYPE", "EXPIRES", "LAST USED"],
        stored.map(({ id, provider, type, expires, lastUsedAt }) => [
          id,
          provider,
          type,
          formatTime(expires),
          formatTime(lastUsedAt),
        ]),
        `The agent ${agentId} has no stored credentials.`,
      ),
    ),
  );
}

export function removeProfile(id: string, options: Options): Promise<void> {
  return withProfiles(options, async (profiles, agentId) => {
    if (await profiles.remove(agentId, id)) return printResult({ id, agentId }, options, () => `Removed ${id}.`);
    throw new OcError("AUTH_PROFILE_NOT_FOUND", `The agent ${agentId} has no profile ${id}: see oc auth list`);
  });
}
