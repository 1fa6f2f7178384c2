import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { OcError, stripControlCharacters } from "@oc/core";
import { buildScaffoldFiles } from "../scaffold.ts";

/** The name must be valid as both a plugin id and an npm package name. */
const NAME = /^[a-z][a-z0-9_-]{0,63}$/;

/** Writes a new plugin to the directory `path`, whose base name becomes the plugin id. It installs no dependencies. */
export function initPlugin(path: string): void {
  const directory = resolve(path);
  const name = basename(directory);
  if (!NAME.test(name)) {
    const rule = 'use up to 64 lower-case letters, digits, "-" and "_", starting with a letter';
    throw new OcError("INIT_NAME_INVALID", `"${name}" cannot name a plugin: ${rule}`);
  }
  if (existsSync(directory) && (!statSync(directory).isDirectory() || readdirSync(directory).length > 0))
    throw new OcError("INIT_FOLDER_TAKEN", `${directory} exists and is not an empty directory: choose another name`);

  for (const [file, content] of Object.entries(buildScaffoldFiles(name))) {
    const target = join(directory, file);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`, {
      flag: "wx",
    });
  }
  console.log(
    stripControlCharacters(
      `Wrote the plugin ${name} to ${directory}. Its README.md says how to install, test and run it.`,
    ),
  );
}
