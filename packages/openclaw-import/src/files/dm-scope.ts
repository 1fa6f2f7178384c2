// Without `session.dmScope`, OpenClaw stores all direct chats in the main session, and oc gives each a session of its own.
import { editText, parseJson5 } from "@oc/config";
import { isRecord } from "@oc/core";
import type { SourceAgent } from "../source/open-source.ts";

export const DM_SCOPE_WARNING =
  'The imported direct chats are in the main session, so they continue only with session.dmScope: "main", ' +
  "which a copied config receives. As in OpenClaw, all senders then share one history. Remove that key to separate them";

/** Whether a main session, whose key is `agent:<id>:<mainKey>`, has received a channel's message. */
export function hasChatInMainSession(agents: SourceAgent[]): boolean {
  const clauses = `WHERE session_key GLOB 'agent:*:*' AND session_key NOT GLOB 'agent:*:*:*'
    AND iif(json_valid(entry_json), entry_json ->> '$.delivery.kind', NULL) = 'external'`;
  return agents.some(({ database }) => database.countRows("session_nodes", clauses) > 0);
}

/** Adds `session.dmScope: "main"` to the config `text`, unless it or one of `includedTexts` has that key. */
export function addMainDmScope(text: string, includedTexts: string[]): string {
  const config = parseJson5(text);
  if (!isRecord(config) || includedTexts.some((included) => included.includes("dmScope"))) return text;
  const { session = {} } = config;
  return isRecord(session) ? editText(text, config, { ...config, session: { dmScope: "main", ...session } }) : text;
}
