import { getErrorMessage } from "@oc/core";
import type { CommandResult, RunCommand } from "@oc/system";
import { SandboxError } from "./errors.ts";
import type { ContainerSpec, Mount, SandboxAdapter } from "./port.ts";

const HASH_LABEL = "oc.sandbox.hash";
const TIMEOUT_MS = 60_000;

/** Docker parses the value as CSV, so a path with a comma or a quote must be quoted. */
function formatMount({ source, target, readOnly }: Mount): string {
  const paths = [`source=${source}`, `target=${target}`].map((field) => `"${field.replaceAll('"', '""')}"`);
  return ["type=bind", ...paths, ...(readOnly ? ["readonly"] : [])].join(",");
}

function buildCreateArguments(name: string, hash: string, spec: ContainerSpec): string[] {
  const { network, workdir, user, memory, cpus, pidsLimit } = spec;
  const options = {
    name,
    label: `${HASH_LABEL}=${hash}`,
    network,
    workdir,
    user,
    memory,
    cpus,
    "pids-limit": pidsLimit,
  };
  return [
    ...["create", "--pull=never", "--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"],
    ...Object.entries(options).flatMap(([option, value]) => (value === undefined ? [] : `--${option}=${value}`)),
    ...spec.tmpfs.map((path) => `--tmpfs=${path}`),
    ...spec.mounts.map((mount) => `--mount=${formatMount(mount)}`),
    ...["--", spec.image, "sleep", "infinity"],
  ];
}

/** Creates the adapter that runs the `docker` executable on `PATH`. */
export function createDockerAdapter(runCommand: RunCommand): SandboxAdapter {
  async function runDocker(args: string[], { mayBeMissing = false } = {}): Promise<CommandResult> {
    const result = await runCommand(["docker", ...args], TIMEOUT_MS).catch((cause: unknown) => {
      const message = `The sandbox needs the docker command, which did not start: ${getErrorMessage(cause)}`;
      throw new SandboxError("SANDBOX_ENGINE_FAILED", message, { cause });
    });
    if (result.code === 0 || (mayBeMissing && /no such (container|object)/i.test(result.stderr))) return result;
    const detail = result.stderr.trim().slice(-500) || `${result.termination} ${result.code}`;
    throw new SandboxError("SANDBOX_ENGINE_FAILED", `docker ${args[0]} failed: ${detail}`);
  }

  return {
    async inspect(name) {
      const format = `--format={{.State.Running}} {{index .Config.Labels "${HASH_LABEL}"}}`;
      const { code, stdout } = await runDocker(["inspect", "--type=container", format, name], { mayBeMissing: true });
      const [running, hash] = stdout.trim().split(" ");
      return code === 0 ? { running: running === "true", hash } : undefined;
    },
    async create(name, hash, spec) {
      await runDocker(buildCreateArguments(name, hash, spec));
    },
    async start(name) {
      await runDocker(["start", name]);
    },
    async remove(name) {
      await runDocker(["rm", "--force", name], { mayBeMissing: true });
    },
  };
}
