// Installs the workspace's dependencies when the lockfile has changed. It uses only syntax that an older Node parses.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`oc needs Node 26 or later, and this is ${process.versions.node}`);
  process.exit(1);
}

const stampPath = "node_modules/.installed-lockfile";
const lockfile = readFileSync("pnpm-lock.yaml", "utf8");

if (!existsSync(stampPath) || readFileSync(stampPath, "utf8") !== lockfile) {
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  // Standard input and output are reserved for the next command: `npm start` may be part of a pipeline.
  const { status } = spawnSync("npx", ["-y", packageManager, "install", "--frozen-lockfile"], {
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stampPath, lockfile);
}
