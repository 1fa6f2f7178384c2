import { assertEnforceable, assertResolved, type Config, type MediaEntryConfig } from "@oc/config";
import { errorCode, findFirstPositive, getErrorMessage, OcError, trimToUndefined } from "@oc/core";
import { getMimeFromName, mediaKindFromMime } from "@oc/media";
import { resolveProviderId } from "@oc/model-auth";
import { Attachment, FILE_UNUSABLE_CODE, MIB } from "./attachment.ts";
import type { Deps } from "./deps.ts";
import { isCliEntry, selectEntries } from "./entries.ts";
import { callProviderWithKey, describeImage, type ResolvedEntry, runCliEntry } from "./run-entry.ts";
import type {
  AgentContext,
  Capability,
  FileRequest,
  TextResult,
  UnderstandingAttempt,
  UnderstandingResult,
} from "./types.ts";

export const DEFAULTS = {
  image: { kind: "image.description", minBytes: 1, maxBytes: 10 * MIB, maxChars: 500, timeoutSeconds: 60 },
  audio: { kind: "audio.transcription", minBytes: 1024, maxBytes: 20 * MIB, maxChars: undefined, timeoutSeconds: 60 },
  video: { kind: "video.description", minBytes: 1, maxBytes: 50 * MIB, maxChars: 500, timeoutSeconds: 120 },
} as const;

function getDefaultPrompt(
  capability: Capability,
  maxChars: number | undefined,
  language: string | undefined,
): string | undefined {
  if (capability !== "audio") return `Describe the ${capability} in at most ${maxChars} characters.`;
  // An English prompt would bias the transcript towards English.
  return !language || /^(en|eng|english)([-_]|$)/i.test(language) ? "Transcribe the audio." : undefined;
}

/** Merges the request over the entry, the capability's settings and the defaults, in that order of precedence. */
function resolveEntry(
  { pool }: Deps,
  cfg: Config,
  capability: Capability,
  entry: MediaEntryConfig,
  request: FileRequest,
): ResolvedEntry {
  const shared = cfg.tools?.media?.[capability];
  const settings = { ...DEFAULTS[capability], ...shared, ...entry };
  const { maxBytes = DEFAULTS[capability].maxBytes, timeoutSeconds = DEFAULTS[capability].timeoutSeconds } = settings;
  const plugin = pool.find(entry.provider);
  const language = trimToUndefined(request.language) ?? trimToUndefined(settings.language);
  return {
    ...settings,
    provider: isCliEntry(entry) ? "cli" : resolveProviderId(cfg, plugin?.id ?? entry.provider ?? ""),
    model: isCliEntry(entry) ? entry.command : (trimToUndefined(entry.model) ?? plugin?.defaultModels?.[capability]),
    headers: shared?.headers ? { ...shared.headers, ...entry.headers } : entry.headers,
    language,
    prompt:
      trimToUndefined(request.prompt) ??
      trimToUndefined(settings.prompt) ??
      getDefaultPrompt(capability, settings.maxChars, language),
    maxBytes,
    timeoutMs: findFirstPositive(request.timeoutMs) ?? timeoutSeconds * 1000,
  };
}

function runEntry(
  deps: Deps,
  agent: AgentContext,
  file: Attachment,
  resolved: ResolvedEntry,
  capability: Capability,
): Promise<TextResult> {
  if (isCliEntry(resolved)) return runCliEntry(deps, file, resolved);
  return capability === "image"
    ? describeImage(deps, agent, file, resolved)
    : callProviderWithKey(deps, agent, file, resolved, capability);
}

/** Trims and truncates `text`, without splitting a surrogate pair. */
function truncateText(text: string | undefined, maxChars: number | undefined): string | undefined {
  return trimToUndefined(
    trimToUndefined(text)
      ?.slice(0, maxChars)
      .replace(/[\ud800-\udbff]$/, ""),
  );
}

export async function runFile(
  deps: Deps,
  agent: AgentContext,
  request: FileRequest & { capability?: Capability },
): Promise<UnderstandingResult> {
  const { cfg } = agent;
  const file = new Attachment(deps, cfg, request);
  const knownMime = file.declaredMime ?? (request.capability && getMimeFromName(request.filePath));
  const detectKind = async () => mediaKindFromMime(knownMime ?? (await file.sniff()));
  const capability = request.capability ?? (await detectKind());
  if (capability !== "image" && capability !== "audio" && capability !== "video") return { text: undefined };

  const attempts: UnderstandingAttempt[] = [];
  const buildResult = (outcome: NonNullable<UnderstandingResult["decision"]>["outcome"]): UnderstandingResult => ({
    text: undefined,
    decision: { capability, outcome, attachments: /^(success|skipped)$/.test(outcome) ? [{ attempts }] : [] },
  });
  if (cfg.tools?.media?.[capability]?.enabled === false) return buildResult("disabled");
  assertEnforceable(cfg, "media", capability);
  if (request.capability && (await detectKind()) !== capability) return buildResult("no-attachment");

  const failures: unknown[] = [];
  for (const entry of await selectEntries(deps, agent, capability, request.activeModel)) {
    const resolved = resolveEntry(deps, cfg, capability, entry, request);
    const { provider } = resolved;
    try {
      for (const settings of [entry, cfg.tools?.media?.[capability]]) assertResolved(settings);
      const result = await runEntry(deps, agent, file, resolved, capability);
      const text = truncateText(result?.text, resolved.maxChars);
      const model = result?.model ?? resolved.model;
      attempts.push({ provider, model, outcome: "success" });
      const output = text ? { kind: DEFAULTS[capability].kind, text, provider, model } : undefined;
      return { ...buildResult("success"), text, provider, model, output };
    } catch (error) {
      const outcome = errorCode(error) === FILE_UNUSABLE_CODE ? "skipped" : "failed";
      attempts.push({ provider, model: resolved.model, outcome, reason: getErrorMessage(error) });
      if (outcome === "failed") failures.push(error);
    }
  }
  if (failures.length > 0)
    throw new OcError("UNDERSTANDING_FAILED", getErrorMessage(failures[0]), { cause: failures[0] });
  return buildResult("skipped");
}
