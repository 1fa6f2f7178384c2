import { type ChildProcessWithoutNullStreams, type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { onTestFinished } from "vitest";

export interface Output {
  stdout: string;
  stderr: string;
}

export interface NodeProcess {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: Output;
  exited: Promise<Output & { code: number | null }>;
}

/** Starts Node on the workspace's sources. It is killed when the test ends. */
export function startNode(args: string[], options: SpawnOptionsWithoutStdio = {}): NodeProcess {
  const child = spawn(process.execPath, ["--conditions=@oc/source", ...args], options);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
    });
  }
  // It may end without reading its input.
  child.stdin.on("error", () => {});
  const exited: NodeProcess["exited"] = new Promise((resolve) =>
    child.on("close", (code) => resolve({ ...output, code })),
  );
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return { child, output, exited };
}

/** Runs Node to its end, with `input` as all of its standard input. */
export function runNode(
  args: string[],
  { input, ...options }: SpawnOptionsWithoutStdio & { input?: string } = {},
): NodeProcess["exited"] {
  const { child, exited } = startNode(args, options);
  child.stdin.end(input);
  return exited;
}
