import { trimToUndefined } from "@oc/core";
import type { ProviderSettings, SpeechCall, SpeechProvider } from "@oc/tts";

/** Returns the value of the first of `keys` that is set in `providerOverrides`, else in `providerConfig`. */
export function getSetting({ providerOverrides, providerConfig }: SpeechCall, ...keys: string[]): unknown {
  return [providerOverrides, providerConfig]
    .flatMap((settings) => keys.map((key) => settings?.[key]))
    .find((value) => value != null);
}

export const getStringSetting = (call: SpeechCall, ...keys: string[]): string | undefined =>
  trimToUndefined(getSetting(call, ...keys));

export const getVoice = (call: SpeechCall): string | undefined =>
  getStringSetting(call, "speakerVoiceId", "voiceId", "speakerVoice", "voice", "voiceName");

/** Creates the parser for `[[tts:voice=… model=… speed=…]]`, with the provider's speed range. */
export function createDirectiveParser(minSpeed: number, maxSpeed: number): SpeechProvider["parseDirectiveToken"] {
  return ({ key, value, policy }) => {
    const createResult = (isAllowed: boolean, overrides: ProviderSettings) => ({
      handled: true,
      ...(isAllowed && { overrides }),
    });
    if (/^(speaker)?_?voice_?(id)?$/.test(key)) return createResult(policy.allowVoice, { voice: value });
    if (/^model_?(id)?$/.test(key)) return createResult(policy.allowModelId, { model: value });
    if (key !== "speed") return { handled: false };
    const speed = Number(value);
    if (speed >= minSpeed && speed <= maxSpeed) return createResult(policy.allowVoiceSettings, { speed });
    return { handled: true, warnings: [`speed must be from ${minSpeed} to ${maxSpeed}`] };
  };
}
