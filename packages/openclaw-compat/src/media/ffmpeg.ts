// Audio conversion for voice messages, with the ffmpeg in a system directory.
import { existsSync } from "node:fs";
import { OcError } from "@oc/core";
import type { Runtime } from "@oc/runtime";
import { withTempWorkspace } from "./temp-files.ts";

/** `PATH` is not searched, because it may name a directory that an agent can write to. */
const SYSTEM_DIRECTORIES = ["/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"];
const TIMEOUT_MS = 45_000;

function findExecutable(name: string): string {
  const path = SYSTEM_DIRECTORIES.map((directory) => `${directory}/${name}`).find((candidate) => existsSync(candidate));
  if (!path) throw new OcError("MEDIA_TOOL_MISSING", `Install ${name} in one of ${SYSTEM_DIRECTORIES.join(", ")}`);
  return path;
}

export function createFfmpegExports(
  runCommand: Runtime["system"]["runCommandWithTimeout"],
  getTempDirectory: () => string,
) {
  const createRunner =
    (name: string) =>
    async (args: string[], { timeoutMs = TIMEOUT_MS, input }: { timeoutMs?: number; input?: string } = {}) => {
      const { code, stdout, stderr } = await runCommand([findExecutable(name), ...args], { timeoutMs, input });
      if (code !== 0) throw new OcError("MEDIA_TOOL_FAILED", `${name} exited with code ${code}: ${stderr.slice(-500)}`);
      return stdout;
    };
  const runFfmpeg = createRunner("ffmpeg");

  return {
    MEDIA_FFMPEG_MAX_AUDIO_DURATION_SECS: 20 * 60,
    resolveFfmpegBin: () => findExecutable("ffmpeg"),
    runFfmpeg,
    runFfprobe: createRunner("ffprobe"),
    parseFfprobeCodecAndSampleRate(stdout: string) {
      const [codec, sampleRate] = stdout
        .trim()
        .toLowerCase()
        .split(/[,\s]+/);
      return { codec: codec || null, sampleRateHz: Number(sampleRate) || null };
    },
    transcodeAudioBufferToOpus: (
      params: { audioBuffer: Buffer; bitrate?: string } & Partial<
        Record<"sampleRateHz" | "channels" | "maxDurationSeconds" | "timeoutMs", number>
      >,
    ) =>
      withTempWorkspace({ rootDir: getTempDirectory(), prefix: "opus-" }, async ({ write, path, read }) => {
        const { sampleRateHz = 48_000, channels = 1, bitrate = "64k", maxDurationSeconds } = params;
        const encoding = ["-vn", "-c:a", "libopus", "-b:a", bitrate, "-ar", sampleRateHz, "-ac", channels];
        const input = [
          "-i",
          await write("input", params.audioBuffer),
          ...(maxDurationSeconds ? ["-t", maxDurationSeconds] : []),
        ];
        await runFfmpeg([...input, ...encoding, path("voice.ogg")].map(String), params);
        return read("voice.ogg");
      }),
  };
}
