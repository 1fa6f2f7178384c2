import { join } from "node:path";
import { getErrorMessage, trimToUndefined } from "@oc/core";
import type { SpeechCall, SpeechContext, SpeechProvider, Voice } from "@oc/tts";
import type { VendorDeps } from "../vendor/endpoint.ts";
import { VendorError } from "../vendor/http.ts";
import { createDirectiveParser, getSetting, getVoice } from "./settings.ts";
import { WAV_FORMAT, WAV_HEADER_BYTES, WAV_RATE_OFFSET } from "./wav.ts";

const ID = "espeak-ng";
const WORDS_PER_MINUTE = 175;

type Deps = Pick<VendorDeps, "runCommand" | "media">;

async function runEspeak(
  { runCommand }: Deps,
  { providerConfig, signal }: SpeechContext,
  args: string[],
  input?: string,
): Promise<string> {
  const result = await runCommand([trimToUndefined(providerConfig.command) ?? ID, ...args], { input, signal }).catch(
    (cause) => {
      throw new VendorError("VENDOR_FAILED", `Cannot start ${ID}. Install it: ${getErrorMessage(cause)}`, { cause });
    },
  );
  if (result.code === 0) return result.stdout;
  throw new VendorError("VENDOR_FAILED", `${ID} failed: ${result.stderr.trim().slice(-500)}`);
}

async function synthesizeWav(deps: Deps, call: SpeechCall): Promise<Buffer> {
  const { mkdtempDisposable, readFile } = process.getBuiltinModule("node:fs/promises");
  const voice = getVoice(call) ?? "en";
  // espeak-ng would open a path as a voice file.
  if (!/^\w[\w +-]*$/.test(voice)) throw new VendorError("VENDOR_FAILED", "voice must be an id from listVoices");
  const rate = Math.round(WORDS_PER_MINUTE * (Number(getSetting(call, "speed")) || 1));
  await using directory = await mkdtempDisposable(join(deps.media.tempDir(), "espeak-"));
  const path = join(directory.path, "speech.wav");
  // `[[` would start phoneme codes, and a control character an embedded command.
  const text = call.text.replace(/\[(?=\[)|[^\P{Cc}\n]/gu, " ");
  await runEspeak(deps, call, ["--stdin", "-b", "1", "-v", voice, "-s", String(rate), "-w", path], `${text}\n`);
  return await readFile(path);
}

function toVoice(row: string): Voice {
  const [, id = "", ageAndGender = "", name = ""] = row.trim().split(/\s+/);
  return { id, name: name.replaceAll("_", " "), locale: id, gender: ageAndGender.endsWith("F") ? "female" : "male" };
}

/** Creates the local speech provider. It is enabled only if `tts.provider` or `tts.providers` names it. */
export function createEspeakSpeech(deps: Deps): SpeechProvider {
  const names = [ID, "espeak"];
  return {
    id: ID,
    aliases: ["espeak"],
    label: "eSpeak NG",
    resolveConfig({ cfg, rawConfig: { provider, providers } }) {
      const voiceModel = cfg.agents?.defaults?.voiceModel;
      const requestedProvider =
        provider ?? (typeof voiceModel === "string" ? voiceModel : voiceModel?.primary)?.split("/")[0];
      return {
        enabled: Boolean(providers?.[ID]) || names.includes(requestedProvider?.trim().toLowerCase() ?? ""),
        ...providers?.[ID],
      };
    },
    isConfigured: ({ providerConfig }) => providerConfig.enabled === true,
    synthesize: async (call) => ({ ...WAV_FORMAT, audioBuffer: await synthesizeWav(deps, call) }),
    streamSynthesize: async (call) => ({
      ...WAV_FORMAT,
      audioStream: new Blob([new Uint8Array(await synthesizeWav(deps, call))]).stream(),
    }),
    async synthesizeTelephony(call) {
      const wav = await synthesizeWav(deps, call);
      return {
        audioBuffer: wav.subarray(WAV_HEADER_BYTES),
        outputFormat: "pcm",
        sampleRate: wav.readUInt32LE(WAV_RATE_OFFSET),
      };
    },
    listVoices: async (context) =>
      (await runEspeak(deps, context, ["--voices"])).trim().split("\n").slice(1).map(toVoice),
    parseDirectiveToken: createDirectiveParser(0.5, 2.5),
  };
}
