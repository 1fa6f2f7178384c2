export interface Mount {
  source: string;
  target: string;
  readOnly: boolean;
}

/** The container to create. The adapter must also make the root read-only, drop all capabilities and keep it running. */
export interface ContainerSpec {
  image: string;
  network: string;
  workdir: string;
  tmpfs: string[];
  mounts: Mount[];
  user?: string;
  memory?: string | number;
  cpus?: number;
  pidsLimit?: number;
}

/** The port for a container engine. The caller decides which containers to retain or replace. */
export interface SandboxAdapter {
  /** Returns `undefined` only if the container does not exist. */
  inspect(name: string): Promise<{ running: boolean; hash: string | undefined } | undefined>;
  /** Rejects if `name` exists. `inspect` must return `hash`. */
  create(name: string, hash: string, spec: ContainerSpec): Promise<void>;
  start(name: string): Promise<void>;
  remove(name: string): Promise<void>;
}
