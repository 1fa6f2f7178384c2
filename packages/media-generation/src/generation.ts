import type { Config } from "@oc/config";
import {
  type Clock,
  createProviderPool,
  findFirstPositive,
  getErrorMessage,
  OcError,
  type ProviderPool,
  trimToUndefined,
} from "@oc/core";
import { type Candidate, getModelChain, type HasKey, listCandidates } from "./candidates.ts";
import { IMAGE, type Kind, MUSIC, VIDEO } from "./kinds.ts";
import { OptionNormalizer } from "./option-normalizer.ts";
import type {
  Generated,
  GenerationOutcome,
  GenerationProvider,
  GenerationRequest,
  ImageGenerationProvider,
  MusicGenerationProvider,
  PluginGeneration,
  PluginMediaGeneration,
  VideoGenerationProvider,
} from "./types.ts";

const DEFAULT_TIMEOUT_MS = 20 * 60_000;

interface Providers {
  image: ImageGenerationProvider;
  video: VideoGenerationProvider;
  music: MusicGenerationProvider;
}

export interface MediaGenerationDeps {
  /** Default providers. A registered provider with the same id overrides one. */
  builtIn?: { [Name in keyof Providers]?: readonly Providers[Name][] };
  /** Returns the effective config for a call's `cfg`, which may be absent. Default: `cfg`, else `{}`. */
  configFor?(cfg: Config | undefined): Config;
  /** Whether the host has a key for a provider. */
  hasKey?: HasKey;
  clock?: Clock;
}

export interface MediaGeneration {
  register: { [Name in keyof Providers]: ProviderPool<Providers[Name]>["register"] };
  forPlugin(): PluginMediaGeneration;
  /** Aborts the requests in progress. */
  close(): void;
}

function createGenerator<Provider extends GenerationProvider, Options extends object, Result extends Generated>(
  { configFor = (cfg) => cfg ?? {}, hasKey, clock }: MediaGenerationDeps,
  kind: Kind<Provider, Options, Result>,
  builtIn: readonly Provider[] | undefined,
): { pool: ProviderPool<Provider>; api: PluginGeneration<Provider, Options, Result> } {
  const pool = createProviderPool({ builtIn, clock }, [kind.method], ["isConfigured", "resolveModelCapabilities"]);

  async function tryCandidate(
    candidate: Candidate,
    request: GenerationRequest & { cfg: Config },
  ): Promise<Result & Omit<GenerationOutcome, "attempts">> {
    const {
      cfg,
      prompt,
      agentDir,
      signal,
      timeoutMs: requestedTimeoutMs,
      modelOverride,
      autoProviderFallback,
      ...options
    } = request;
    const name = `${candidate.provider}/${candidate.model}`;
    const provider = pool.find(candidate.provider);
    if (!provider)
      throw new OcError(
        "GENERATION_UNKNOWN_PROVIDER",
        `No ${kind.name} generation provider is registered for ${name.replace(/^\//, "")}. Write provider/model`,
      );

    const timeoutMs = findFirstPositive(
      requestedTimeoutMs,
      getModelChain(cfg, kind.name).timeoutMs,
      provider.defaultTimeoutMs,
    );
    const normalizer = new OptionNormalizer(options as Options);
    const result = await pool.attempt({ name, timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS, signal }, (signal) =>
      kind.run(provider, { ...candidate, prompt, cfg, agentDir, timeoutMs, signal }, normalizer),
    );
    const assets = result && kind.getAssets(result);
    if (!assets?.length || assets.some((asset) => !asset?.buffer?.length && !asset?.url))
      throw new OcError("GENERATION_EMPTY", `${name} returned no ${kind.name}`);
    return { ...result, ...normalizer.report, provider: provider.id, model: result.model ?? candidate.model };
  }

  async function generateAssets(params: GenerationRequest & Options): Promise<Result & GenerationOutcome> {
    if (!trimToUndefined(params?.prompt))
      throw new OcError("GENERATION_INVALID_INPUT", "prompt must be a non-empty string");
    const request = { ...params, cfg: configFor(params.cfg) };
    const attempts: GenerationOutcome["attempts"] = [];
    let cause: unknown;
    for await (const candidate of listCandidates(pool, kind.name, request, hasKey)) {
      try {
        return { ...(await tryCandidate(candidate, request)), attempts };
      } catch (error) {
        request.signal?.throwIfAborted();
        attempts.push({ ...candidate, error: getErrorMessage(error) });
        cause = error;
      }
    }
    if (attempts.length === 1) throw cause;
    const reasons = attempts.map(({ provider, model, error }) => `${provider}/${model}: ${error}`);
    throw new OcError("GENERATION_FAILED", `All ${kind.name} generation models failed: ${reasons.join(" | ")}`, {
      cause,
    });
  }

  return { pool, api: { listProviders: () => pool.list(), generate: generateAssets } };
}

/** Creates the image, video and music generators, each with its provider pool. */
export function createMediaGeneration(deps: MediaGenerationDeps = {}): MediaGeneration {
  const image = createGenerator(deps, IMAGE, deps.builtIn?.image);
  const video = createGenerator(deps, VIDEO, deps.builtIn?.video);
  const music = createGenerator(deps, MUSIC, deps.builtIn?.music);
  return {
    register: { image: image.pool.register, video: video.pool.register, music: music.pool.register },
    forPlugin: () => ({
      imageGeneration: { ...image.api },
      videoGeneration: { ...video.api },
      musicGeneration: { ...music.api },
    }),
    close() {
      for (const { pool } of [image, video, music]) pool.close();
    },
  };
}
