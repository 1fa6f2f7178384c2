import { createFenceTester } from "@oc/channel-text";
import type { TtsConfig } from "@oc/config";
import type { ProviderPool } from "@oc/core";
import type { DirectivePolicy, Directives, SpeechProvider } from "./types.ts";

/** Inline code is matched first, so that tags inside it are skipped. */
const CODE_OR_TAG =
  /(?<!`)(`{1,8})(?!`).{1,2000}?(?<!`)\1(?!`)|\[\[ {0,8}(\/?) {0,8}tts {0,8}(?::([^\]]{0,1000}))?\]\]/gi;

const DEFAULT_POLICY: DirectivePolicy = {
  enabled: true,
  allowText: true,
  allowProvider: false,
  allowVoice: true,
  allowModelId: true,
  allowVoiceSettings: true,
  allowNormalization: true,
  allowSeed: true,
};

interface ScanResult {
  visibleText: string;
  speechText?: string;
  /** The contents of `[[tts:key=value]]` tags. */
  settings: string[];
  hasDirective: boolean;
}

function scanDirectives(text: string): ScanResult {
  const isFenced = createFenceTester(text);
  const result: ScanResult = { visibleText: "", settings: [], hasDirective: false };
  let block: { isHidden: boolean; content: string } | undefined;
  let position = 0;

  for (const { 0: tag, 1: code, 2: slash, 3: inside, index } of text.matchAll(CODE_OR_TAG)) {
    if (code || isFenced(index)) continue;
    if (block) block.content += text.slice(position, index);
    else result.visibleText += text.slice(position, index);
    position = index + tag.length;
    result.hasDirective = true;

    const isHidden = inside?.trim().toLowerCase() === "text";
    if (!slash && inside !== undefined && !isHidden) {
      result.settings.push(inside);
      continue;
    }
    if (slash && block) result.speechText ??= block.content.trim();
    if (block && !(slash && block.isHidden)) result.visibleText += block.content;
    block = slash ? undefined : { isHidden, content: "" };
  }
  // A block that is never closed is ordinary text.
  result.visibleText += (block?.content ?? "") + text.slice(position);
  return result;
}

/** Removes the directives outside code from `text`, and has the providers parse their settings. */
export function parseDirectives(
  pool: ProviderPool<SpeechProvider>,
  text: string,
  tts: TtsConfig,
  preferred: string | undefined,
): Directives {
  const policy = { ...DEFAULT_POLICY, ...tts.modelOverrides };
  if (!policy.enabled) return { cleanedText: text, hasDirective: false, overrides: {}, warnings: [] };
  const { visibleText, speechText, settings, hasDirective } = scanDirectives(text);
  const speech = policy.allowText && speechText ? { ttsText: speechText } : {};
  const overrides: Directives["overrides"] = { ...speech };
  const warnings: string[] = [];

  const tokens = settings
    .flatMap((inside) => inside.split(/\s+/))
    .map((token) => /^([^=]+)=(.+)$/.exec(token) ?? [])
    .flatMap(([, key, value]) => (key && value ? [{ key: key.toLowerCase(), value, policy }] : []));
  const named = tokens.findLast(({ key }) => key === "provider")?.value;
  if (named && policy.allowProvider) overrides.provider = pool.find(named)?.id ?? named.toLowerCase();
  else if (named) warnings.push("provider= is ignored unless tts.modelOverrides.allowProvider is true");

  const others = overrides.provider ? [] : pool.list((provider) => provider.autoSelectOrder);
  const parsers = new Set([pool.find(overrides.provider ?? preferred), ...others]);
  for (const token of tokens.filter(({ key }) => key !== "provider")) {
    for (const provider of parsers) {
      const parsed = provider?.parseDirectiveToken?.(token);
      if (!provider || !parsed?.handled) continue;
      warnings.push(...(parsed.warnings ?? []));
      const previous = overrides.providerOverrides;
      if (parsed.overrides)
        overrides.providerOverrides = {
          ...previous,
          [provider.id]: { ...previous?.[provider.id], ...parsed.overrides },
        };
      break;
    }
  }
  return { cleanedText: visibleText, ...speech, hasDirective, overrides, warnings };
}
