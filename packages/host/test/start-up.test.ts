import { createTempDirectory, runNode, writePlugin } from "@oc/test-kit";
import { expect, test } from "vitest";

const LAZY_PACKAGES = /packages\/(blob-store|gateway|ingress-drain|ingress-queue|mcp|media|sandbox|task-flow|tts)\//;
const LAZY_LIBRARIES =
  /node_modules\/(sharp|undici|file-type|qrcode|ipaddr|yaml|@ai-sdk|@modelcontextprotocol|@opentelemetry)/;

/** Starts and closes a host with one plugin, and returns the URLs of the modules that were loaded. */
async function listLoadedModules(pluginSource) {
  const script = `
    import { registerHooks } from "node:module";
    const loaded = [];
    registerHooks({ load: (url, context, next) => (loaded.push(url), next(url, context)) });
    const { createHost } = await import("@oc/host");
    const host = await createHost({ stateDir: ${JSON.stringify(createTempDirectory())}, env: {} });
    await host.load(${JSON.stringify(writePlugin("probe", pluginSource))});
    await host.start();
    await host.close();
    console.log(loaded.join("\\n"));`;
  return (await runNode(["--input-type=module", "-e", script])).stdout;
}

test("a host imports neither the services nor the libraries that it does not use", async () => {
  const output = await listLoadedModules("export default () => {};");
  expect(output).toContain("/packages/keyed-store/");
  expect(output).not.toMatch(LAZY_PACKAGES);
  expect(output).not.toMatch(LAZY_LIBRARIES);
});

test("the media service and the SDK's media functions import no library before they are called", async () => {
  const output = await listLoadedModules(`
    import { writeQrPngTempFile } from "openclaw/plugin-sdk/media-runtime";
    export default (api) => void api.runtime.media.loadWebMedia;`);
  expect(output).toContain("/media/src/media.ts");
  expect(output).not.toMatch(LAZY_LIBRARIES);
});
