import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { decodeTextFile, type Env, errorCode, getErrorMessage } from "@oc/core";
import { ConfigError } from "../errors.ts";

const MAX_BYTES = 1024 * 1024;

function readEnvText(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // A Python virtual environment is often a directory named `.env`.
    if (!stats?.isFile()) return "";
    if (stats.size > MAX_BYTES) throw new Error("it is larger than 1 MiB");
    return decodeTextFile(path, readFileSync(path));
  } catch (cause) {
    if (errorCode(cause) === "ENOTDIR") return "";
    throw new ConfigError("CONFIG_UNREADABLE", `Cannot read ${path}: ${getErrorMessage(cause)}`, { cause });
  }
}

/** Returns the variables of the dotenv file at `path`, or none if it is missing. Throws `CONFIG_UNREADABLE`. */
export function readEnvFile(path: string): Env {
  const text = readEnvText(path);
  if (!text) return {};
  // Not `util.parseEnv`, which takes the next line for the value of `NAME= `.
  const dotenv: typeof import("dotenv") = createRequire(import.meta.url)("dotenv");
  return dotenv.parse(text);
}
