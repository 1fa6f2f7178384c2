import { spawn } from "node:child_process";
import { cpSync, globSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, findFreePort, repositoryRoot } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { runShell, tarballs } from "./project.ts";

/** Installed on demand, because it has over 300 dependencies that nothing else needs. */
const VERDACCIO = "verdaccio@6.10.4";

/** Starts a registry on loopback that accepts anonymous publishing and has no uplink. Returns its URL. */
async function startRegistry() {
  const host = `127.0.0.1:${await findFreePort()}`;
  const cwd = createTempDirectory({
    "package.json": {},
    "config.yaml": {
      storage: "storage",
      packages: { "@oc/*": { access: "$all", publish: "$all" } },
      web: { enable: false },
    },
  });
  runShell(cwd, `npm install --no-audit --no-fund --ignore-scripts ${VERDACCIO}`);
  const args = ["node_modules/.bin/verdaccio", "--config", "config.yaml", "--listen", host];
  const server = spawn(process.execPath, args, { cwd, stdio: "ignore" });
  onTestFinished(() => void server.kill());
  await expect.poll(() => fetch(`http://${host}/-/ping`).then(({ ok }) => ok)).toBe(true);
  return `http://${host}/`;
}

/** Copies the workspace with its built packages to a new repository, whose only registry is `registry`. */
function copyWorkspace(registry) {
  const cwd = createTempDirectory({
    ".npmrc": `registry=${registry}\n@oc:registry=${registry}\n${registry.slice("http:".length)}:_authToken=anonymous\n`,
  });
  const patterns = ["{package.json,pnpm-*.yaml,.gitignore,.changeset}", "{packages,tooling,examples}/*/package.json"];
  for (const path of globSync(patterns, { cwd: repositoryRoot }))
    cpSync(join(repositoryRoot, path), join(cwd, path), { recursive: true });
  // The builds come from the tarballs, because another test's `npm run pack` may be rewriting `dist`.
  for (const [name, tarball] of tarballs)
    runShell(cwd, `tar -xzf ${tarball} -C packages/${name} --strip-components=1 --exclude=package/package.json`);
  // A checkout has no pending changeset right after a release.
  writeFileSync(join(cwd, ".changeset/release-test.md"), '---\n"@oc/keyed-store": minor\n---\n\nTests the release.\n');
  runShell(cwd, "git init -q -b main && git config user.name test && git config user.email test@example.com");
  runShell(cwd, "git add .changeset && git commit -qm Initial");
  return cwd;
}

const readVersion = (directory) => JSON.parse(readFileSync(join(directory, "package.json"), "utf8")).version;

test("changesets versions and publishes every package, and one installs by name", async () => {
  const registry = await startRegistry();
  const workspace = copyWorkspace(registry);
  const runTool = (command) =>
    runShell(
      workspace,
      `unset npm_config_registry NPM_CONFIG_REGISTRY; PATH=${repositoryRoot}/node_modules/.bin:$PATH; ${command}`,
    );

  runTool("changeset version");
  const version = readVersion(join(workspace, "packages/keyed-store"));
  expect(version).not.toBe(readVersion(join(repositoryRoot, "packages/keyed-store")));
  const packageDirectories = globSync(join(workspace, "packages/*"));
  expect(new Set(packageDirectories.map(readVersion))).toEqual(new Set([version]));
  expect(readFileSync(join(workspace, "packages/keyed-store/CHANGELOG.md"), "utf8")).toContain("Tests the release.");

  expect(runTool("pnpm config get @oc:registry").trim()).toBe(registry);
  runTool("changeset publish");
  for (const name of tarballs.keys())
    expect(await fetch(`${registry}@oc/${name}`).then((response) => response.json())).toMatchObject({
      "dist-tags": { latest: version },
    });

  const cwd = createTempDirectory({
    "package.json": { type: "module" },
    ".npmrc": `@oc:registry=${registry}\n`,
    "main.js": 'import { jsonResult } from "@oc/plugin-sdk"; console.log(jsonResult(42).details);',
  });
  runShell(cwd, "npm install --no-audit --no-fund @oc/plugin-sdk");
  expect(readdirSync(join(cwd, "node_modules/@oc"))).toEqual(["core", "plugin-sdk", "standard-schema"]);
  expect(runShell(cwd, "node main.js")).toBe("42\n");
});
