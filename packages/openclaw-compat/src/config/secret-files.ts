import { lstatSync, readFileSync, statSync } from "node:fs";
import { decodeTextFile, getErrorMessage, OcError, resolveUserPath, trimToUndefined } from "@oc/core";
import type { SdkContext } from "../sdk-context.ts";

const MAX_SECRET_FILE_BYTES = 16 * 1024;

type Diagnostic = { code: "CREDENTIAL_FILE_UNAVAILABLE"; path: string; reason: string };

export interface ReadOptions {
  rejectSymlink?: boolean;
  /** Default `true`. */
  rejectHardlinks?: boolean;
  maxBytes?: number;
  /** Receives a failure, which is then not thrown. */
  credentialDiagnostic?: { configPath: string; report(diagnostic: Diagnostic): void };
}

/** Returns the trimmed content, or `undefined` if `path` does not exist or is empty. Throws `SECRET_FILE_INVALID`. */
function readSecretText(path: string, label: string, options: ReadOptions): string | undefined {
  const { rejectSymlink, rejectHardlinks = true, maxBytes = MAX_SECRET_FILE_BYTES } = options;
  const file = resolveUserPath(path, process.env);
  const stats = (rejectSymlink ? lstatSync : statSync)(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isFile() && stats.size <= maxBytes && !(rejectHardlinks && stats.nlink > 1))
    return trimToUndefined(decodeTextFile(file, readFileSync(file)));
  throw new OcError(
    "SECRET_FILE_INVALID",
    `The ${label} file ${file} must be a regular file, not a link, of at most ${maxBytes} bytes`,
  );
}

/** Creates the exports that read a credential from a file. Each adds what it reads to the host's redactor. */
export function createSecretFileExports({ runtime: { config }, warn }: SdkContext) {
  /** Plugins resolve their account for every message, so each failure is logged once. */
  const loggedFailures = new Set<string>();

  function readSecret(path: string | undefined, label: string, options: ReadOptions = {}): string | undefined {
    const secret = path?.trim() ? readSecretText(path, label, options) : undefined;
    config.redactor.addSecret(secret);
    return secret;
  }

  function inspectSecret(path: string | undefined, label: string, options: ReadOptions, configPath: string) {
    if (!path?.trim()) return { status: "missing" };
    let reason = `The ${label} file ${path} is missing or empty`;
    try {
      const value = readSecret(path, label, options);
      if (value) return { status: "available", value };
    } catch (error) {
      reason = getErrorMessage(error);
    }
    if (!loggedFailures.has(reason)) warn(`${configPath}: ${reason}`);
    loggedFailures.add(reason);
    const diagnostic: Diagnostic = { code: "CREDENTIAL_FILE_UNAVAILABLE", path: configPath, reason };
    return { status: "configured_unavailable", diagnostic };
  }

  return {
    /** Returns the secret or `undefined`. With `source`, it returns `{ status, value?, diagnostic? }` and never throws. */
    tryReadSecretFileSync(
      path: string | undefined,
      label: string,
      options: ReadOptions = {},
      source?: { configPath: string },
    ) {
      if (source) return inspectSecret(path, label, options, source.configPath);
      if (!options.credentialDiagnostic) return readSecret(path, label, options);
      const { value, diagnostic } = inspectSecret(path, label, options, options.credentialDiagnostic.configPath);
      if (diagnostic) options.credentialDiagnostic.report(diagnostic);
      return value;
    },
    async readSecretFile(path: string, label: string): Promise<string> {
      const secret = readSecret(path, label);
      if (!secret) throw new OcError("SECRET_FILE_INVALID", `The ${label} file ${path} is missing or empty`);
      return secret;
    },
  };
}
