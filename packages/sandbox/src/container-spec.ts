import { mkdirSync, realpathSync } from "node:fs";
import { isAbsolute, posix, relative, sep } from "node:path";
import { getErrorMessage } from "@oc/core";
import { SandboxError } from "./errors.ts";
import type { ContainerSpec, Mount } from "./port.ts";
import type { SandboxSettings } from "./settings.ts";

const DEFAULT_IMAGE = "openclaw-sandbox:bookworm-slim";
const WORKDIR = "/workspace";

const createInvalidError = (reason: string) =>
  new SandboxError("SANDBOX_INVALID", `Cannot prepare the sandbox: ${reason}`);

/** Resolves symbolic links, as the engine will. */
function resolveMountSource(path: string, { create = false } = {}): string {
  try {
    if (create) mkdirSync(path, { recursive: true });
    return realpathSync(path);
  } catch (error) {
    throw createInvalidError(getErrorMessage(error));
  }
}

/** A bind must not grant more than `workspaceAccess`, or the reported authority would be false. */
function parseBind(bind: string, workspace: Mount | undefined): Mount {
  const [, from, to, mode] = /^(\/[^:]*):(\/[^:]*)(?::(ro|rw))?$/.exec(bind) ?? [];
  if (!from || !to)
    throw createInvalidError(`the bind ${bind} must be /source:/target, optionally followed by :ro or :rw`);
  const mount = { source: resolveMountSource(from), target: posix.resolve(to), readOnly: mode === "ro" };
  const isOutsideWorkspace = !workspace || relative(workspace.source, mount.source).split(sep)[0] === "..";
  if (isOutsideWorkspace || (workspace.readOnly && !mount.readOnly))
    throw createInvalidError(`the bind ${bind} exceeds workspaceAccess`);
  if (mount.target === "/" || `${mount.target}/`.startsWith(`${WORKDIR}/`))
    throw createInvalidError(`the bind ${bind} covers ${WORKDIR}`);
  return mount;
}

export function buildContainerSpec(
  { docker = {}, workspaceAccess = "none" }: SandboxSettings,
  workspaceDir: string,
): ContainerSpec {
  const { image = DEFAULT_IMAGE, network = "none", binds = [], user, memory, cpus, pidsLimit } = docker;
  if (typeof workspaceDir !== "string" || !isAbsolute(workspaceDir))
    throw createInvalidError("workspaceDir must be an absolute path");
  if (!/^(?!host$)\w[\w.-]*$/i.test(network)) throw createInvalidError(`sandbox.docker.network may not be ${network}`);
  const readOnly = workspaceAccess === "ro";
  const workspace =
    workspaceAccess === "none"
      ? undefined
      : { source: resolveMountSource(workspaceDir, { create: true }), target: WORKDIR, readOnly };
  const mounts = [...(workspace ? [workspace] : []), ...binds.map((bind) => parseBind(bind, workspace))];
  const tmpfs = ["/tmp", "/var/tmp", "/run", ...(workspace ? [] : [WORKDIR])];
  return { image, network, workdir: WORKDIR, tmpfs, mounts, user, memory, cpus, pidsLimit };
}
