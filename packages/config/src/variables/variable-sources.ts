import { type Env, getErrorMessage, isRecord, isSecretName } from "@oc/core";
import { getValueAt, type Tree } from "../tree.ts";
import { readEnvFile } from "./env-file.ts";
import { readLoginShellEnv } from "./login-shell.ts";

const DEFAULT_SHELL_TIMEOUT_MS = 15_000;
/** These locate the file that would define them. One copied from an OpenClaw install would select that install's state. */
const LOCATION_NAME = /^(?:OPENCLAW_(?:STATE_DIR|CONFIG_PATH|HOME|PROFILE)|HOME|USERPROFILE)$/;
/** These make a child process load code, or disable TLS verification. */
const UNSAFE_NAME =
  /^(?:(?:LD|DYLD)_\w+|NODE_(?:OPTIONS|PATH|TLS_REJECT_UNAUTHORIZED)|BASH_ENV|ENV|ZDOTDIR|SHELL|PATH)$/i;
/** Providers' credentials, addresses and the host's own settings. The working directory may be any checkout. */
const PROTECTED_NAME =
  /^(?:OPENCLAW|OC|CLAWHUB)_|_(?:API_KEY|API_SECRET|ADMIN_KEY|OAUTH_TOKEN)(?:_|$)|(?:^|_)(?:HOST|URL|ENDPOINT|HOMESERVER|PROXY)$|^(?:HF_TOKEN|FAL_KEY)$/i;

export interface VariableSourceOptions {
  /** Trusted dotenv files, in order of precedence. A missing file is skipped. */
  envFiles?: readonly string[];
  /** An untrusted dotenv file. It only supplies the config's references, and no credential or address of a provider. */
  projectEnvFile?: string;
}

/** The variables of one snapshot. */
export interface Variables {
  /** Those that trusted sources add to the inherited environment. */
  supplied: Env;
  /** The environment in which the config's references are resolved. */
  referenceEnv: Env;
  warnings: string[];
}

/** Returns the variables for `source`. `expandBlock` resolves the references in its `env` block. */
export type ResolveVariables = (source: Tree, expandBlock: (env: Env) => unknown) => Variables;

function listBlockVariables(block: unknown): Env {
  const { vars, ...inline } = isRecord(block) ? block : {};
  const entries = Object.entries({ ...inline, ...(isRecord(vars) && vars) });
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (typeof value === "object" ? [] : [[name, `${value}`]])),
  );
}

/** Returns the non-empty `variables` that `env` lacks or has empty. */
function selectMissing(variables: Env, env: Env): Env {
  return Object.fromEntries(Object.entries(variables).filter(([name, value]) => value && !getValueAt(env, name)));
}

/** Layers the sources below `getInheritedEnv()`: the project file, `envFiles`, the `env` block, then the login shell. */
export function createVariableResolver(
  getInheritedEnv: () => Env,
  { envFiles = [], projectEnvFile }: VariableSourceOptions,
): ResolveVariables {
  /** Only a successful run of the shell is cached. */
  let shellEnv: Env | undefined;

  return (source, expandBlock) => {
    const inherited = getInheritedEnv();
    const warnings: string[] = [];
    let supplied: Env = {};
    const getEnv = (): Env => ({ ...inherited, ...supplied });

    function omitNames(variables: Env, origin: string, ...patterns: RegExp[]): Env {
      const { allowed = [], ignored } = Object.groupBy(Object.entries(variables), ([name]) =>
        patterns.some((pattern) => pattern.test(name)) ? "ignored" : "allowed",
      );
      const names = ignored?.map(([name]) => name).filter((name) => !getValueAt(supplied, name));
      if (names?.length) warnings.push(`${origin} cannot set ${names.join(", ")}. Use the process environment`);
      return Object.fromEntries(allowed);
    }

    function addVariables(variables: Env, origin: string, ...patterns: RegExp[]): void {
      supplied = { ...supplied, ...omitNames(selectMissing(variables, getEnv()), origin, LOCATION_NAME, ...patterns) };
    }

    function readProjectVariables(path: string): Env {
      try {
        return omitNames(selectMissing(readEnvFile(path), inherited), path, LOCATION_NAME, UNSAFE_NAME, PROTECTED_NAME);
      } catch (error) {
        warnings.push(getErrorMessage(error));
        return {};
      }
    }

    function addShellVariables(timeoutMs: number): void {
      try {
        shellEnv ??= readLoginShellEnv(inherited, timeoutMs);
      } catch (error) {
        warnings.push(`env.shellEnv supplied no variable: ${getErrorMessage(error)}`);
      }
      const configWords = new Set(JSON.stringify(source).match(/\w+/g));
      const expected = Object.entries(shellEnv ?? {}).filter(
        ([name]) => (isSecretName(name) || configWords.has(name)) && !UNSAFE_NAME.test(name),
      );
      addVariables(Object.fromEntries(expected), "The login shell");
    }

    for (const path of envFiles) addVariables(readEnvFile(path), path);
    const project = projectEnvFile && !envFiles.includes(projectEnvFile) ? readProjectVariables(projectEnvFile) : {};
    // The project's variables are excluded, so that the block cannot turn them into trusted ones.
    const block = source.env === undefined ? undefined : expandBlock(getEnv());
    addVariables(listBlockVariables(block), "The config's env block", UNSAFE_NAME);

    const { OPENCLAW_LOAD_SHELL_ENV: loadsShell = "", OPENCLAW_SHELL_ENV_TIMEOUT_MS: shellTimeoutMs } = getEnv();
    if (getValueAt(block, "shellEnv", "enabled") === true || /^(?:1|true|yes|on)$/i.test(loadsShell))
      addShellVariables(
        Number(getValueAt(block, "shellEnv", "timeoutMs") ?? shellTimeoutMs) || DEFAULT_SHELL_TIMEOUT_MS,
      );
    return { supplied, referenceEnv: { ...getEnv(), ...project }, warnings };
  };
}
