import { execFile } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import type { Figures, Job } from "./child/job.ts";
import { BenchError } from "./errors.ts";
import { isPeer, type Side } from "./group.ts";
import { getPeerCommandPrefix, PROBE_DIRECTORY, prepareDiscordPlugin, preparePeer } from "./peers.ts";
import { createTempDatabase } from "./postgres.ts";
import type { Selection } from "./select.ts";

const RUN_TIMEOUT_MS = 5 * 60_000;

export interface RunnerOptions {
  groups: string[];
  sides: Side[];
  /** The server, and the side that uses it. */
  postgres: { url: string; side: Side } | undefined;
  /** Where our side writes its CPU profiles. */
  profileDirectory: string | undefined;
}

export interface Runner extends Disposable {
  /** Runs these rows in a new process, with a new home and state directory. */
  run(side: Side, selection: Selection): Promise<Figures>;
}

/** Runs get plain JavaScript: Node's type stripper would add its own time and memory to the start-up rows. */
async function compileGroups(groups: string[]): Promise<{ path: string } & Disposable> {
  // Inside this package, so that its dependencies resolve.
  const cache = join(import.meta.dirname, "../node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const directory = mkdtempDisposableSync(join(cache, "run-"));
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: ["child/main.ts", ...groups.map((group) => `groups/${group}.ts`)],
    outdir: directory.path,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
  return directory;
}

export async function createRunner({ groups, sides, postgres, profileDirectory }: RunnerOptions): Promise<Runner> {
  const peers = sides.filter(isPeer);
  const wrapper = peers.length > 0 ? getPeerCommandPrefix() : [];
  const probeDirectories = new Map<Side, string>(peers.map((release) => [release, preparePeer(release)]));
  const compiled = await compileGroups(groups);

  async function runGroup(side: Side, { group, rows }: Selection): Promise<Figures> {
    using home = mkdtempDisposableSync(join(tmpdir(), "oc-bench-"));
    await using database = side === postgres?.side ? await createTempDatabase(postgres.url) : undefined;
    using discord = group === "discord" ? prepareDiscordPlugin(probeDirectories.get(side)) : undefined;
    const job: Job = {
      side,
      group,
      rows: rows.map(({ name }) => name),
      stateDir: join(home.path, "state"),
      probeDirectory: probeDirectories.get(side) ?? PROBE_DIRECTORY,
      discordDirectory: discord?.path,
      resultFile: join(home.path, "figures.json"),
    };
    mkdirSync(job.stateDir);

    const flags = profileDirectory && side === "ours" ? ["--cpu-prof", `--cpu-prof-dir=${profileDirectory}`] : [];
    const entry = join(compiled.path, "child/main.mjs");
    // The PostgreSQL server is outside the peer's network namespace.
    const [executable, ...args] = [
      ...(database ? [] : wrapper),
      process.execPath,
      ...flags,
      entry,
      JSON.stringify(job),
    ];
    const env = {
      PATH: process.env.PATH,
      HOME: home.path,
      OPENCLAW_STATE_DIR: job.stateDir,
      OC_DATABASE_URL: database?.url,
    };
    try {
      await promisify(execFile)(executable as string, args, {
        env,
        cwd: home.path,
        timeout: RUN_TIMEOUT_MS,
        maxBuffer: Infinity,
      });
    } catch (error) {
      const { stderr, signal } = error as { stderr?: string; signal?: string };
      throw new BenchError("BENCH_RUN_FAILED", `The ${group} group failed on ${side}: ${signal ?? ""}\n${stderr}`);
    }
    return JSON.parse(readFileSync(job.resultFile, "utf8"));
  }

  return { run: runGroup, [Symbol.dispose]: compiled[Symbol.dispose] };
}
