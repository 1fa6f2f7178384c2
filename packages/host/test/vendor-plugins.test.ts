// Small plugins that use the SDK as OpenClaw's provider, search and media plugins do.
import { join } from "node:path";
import { createHost } from "@oc/host";
import { createTempDirectory, startModelServer, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";

const BASE_URL = "https://api.acme.example/v1";
const messages = [{ role: "user", content: "ping" }];

/** Loads the plugin `acme`. `responses` maps the last path segment of its vendor's URLs to a body or a `Response`. */
async function loadPlugin(source, { responses = {}, manifest = {}, config = {} } = {}) {
  const dns = process.getBuiltinModule("node:dns/promises");
  const lookup = vi.spyOn(dns, "lookup").mockResolvedValue([{ address: "93.184.215.14", family: 4 }]);
  onTestFinished(() => lookup.mockRestore());
  const model = await startModelServer("pong", "pong");
  const requests = [];
  async function fetchVendor(url, { body, headers }) {
    const name = new URL(url).pathname.split("/").at(-1);
    const parsedBody = typeof body === "string" ? JSON.parse(body) : body;
    requests.push({ url: String(url), headers: Object.fromEntries(new Headers(headers)), body: parsedBody });
    if (name === "completions") return fetch(model.baseUrl, { method: "POST", body });
    const response = responses[name] ?? new Response("", { status: 404 });
    return response instanceof Response ? response : Response.json(response);
  }
  const warnings = [];
  const logger = { debug() {}, info() {}, warn: (message) => warnings.push(message), error() {} };
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const host = await createHost({ stateDir, env: { ACME_KEY: "acme-key" }, fetch: fetchVendor, logger });
  onTestFinished(host.close);
  const setup = { providers: [{ id: "acme", envVars: ["ACME_KEY"] }] };
  const header = `import * as sdk from "openclaw/plugin-sdk/core"; const baseUrl = "${BASE_URL}";`;
  const report = await host.load(
    writePlugin("acme", `${header}\n${source}`, {
      "openclaw.plugin.json": { id: "acme", configSchema: {}, setup, ...manifest },
    }),
  );
  expect(report.unsupported.missing).toEqual([]);
  return { runtime: host.runtime.forPlugin({ id: "caller" }), requests, warnings, stateDir };
}

const defineProvider = (members) =>
  `export default sdk.defineSingleProviderPluginEntry({ id: "acme", provider: { ${members} } });`;

test("a coding plan uses the key and the catalog of the provider that the manifest names", async () => {
  const family = `const family = sdk.buildManifestProviderCatalogFamily({ surfaces: [
    { id: "acme", catalog: { baseUrl, models: [{ id: "m" }] } },
    { id: "acme-plan", catalog: { baseUrl: baseUrl + "/plan", models: [{ id: "coder", maxTokens: 9 }] } },
  ] });`;
  const provider = defineProvider(`manifestAuth: { defaultModel: "acme-plan/coder" },
    ...sdk.buildOpenAICompatibleProviderFamilyCatalog({ credentialProviderId: "acme", entries: family.entries })`);
  const manifest = { providerAuthAliases: { "acme-plan": "acme" } };
  const { runtime, requests } = await loadPlugin(family + provider, { manifest });
  expect(await runtime.llm.complete({ messages })).toMatchObject({ provider: "acme-plan", text: "pong" });
  expect(requests).toMatchObject([
    {
      url: `${BASE_URL}/plan/chat/completions`,
      headers: { authorization: "Bearer acme-key" },
      body: { model: "coder", max_completion_tokens: 9 },
    },
  ]);
});

test("the image model of a provider without chat models is not the agent's default", async () => {
  const { runtime } = await loadPlugin(defineProvider(`manifestAuth: { defaultModel: "acme/painter" }`));
  expect(runtime.modelConfig.resolveDefaultModelForAgent({}).provider).toBe("openai");
});

const LIVE_PROVIDER = defineProvider(`defaultModel: "acme/m", catalog: {
  staticRun: () => ({ provider: { baseUrl } }),
  run: (ctx) => sdk.runLiveProviderCatalog({ async run() {
    const { apiKey } = ctx.resolveProviderAuth("acme", { oauthMarker: sdk.resolveOAuthApiKeyMarker("acme") });
    const load = () => sdk.fetchLiveProviderModelRows({ providerId: "acme", endpoint: baseUrl + "/models", apiKey });
    const getRows = () => sdk.getCachedLiveCatalogValue({ keyParts: ["acme"], load });
    const [rows] = await Promise.all([getRows(), getRows()]);
    const models = rows.map(({ id, pricing }) => sdk.normalizeModelCompat({
      id, cost: sdk.normalizeOpenRouterModelPricing(pricing), maxTokens: sdk.resolveDefaultModelMaxTokens(1000),
    }));
    return { provider: { baseUrl, models } };
  } }),
}`);

test("a live catalog is requested once, and supplies prices and limits", async () => {
  const models = { data: [{ id: "m", pricing: { prompt: "0.000002", completion: "0.00001" } }] };
  const { runtime, requests } = await loadPlugin(LIVE_PROVIDER, { responses: { models } });
  const { usage } = await runtime.llm.complete({ messages });
  expect(usage.costUsd).toBeCloseTo(10 * 2e-6 + 2 * 1e-5, 12);
  expect(requests).toMatchObject([{ url: `${BASE_URL}/models` }, { body: { max_completion_tokens: 500 } }]);
});

test("the failure of a live catalog is logged, and the static catalog is used", async () => {
  const { runtime, warnings } = await loadPlugin(LIVE_PROVIDER);
  expect((await runtime.llm.complete({ messages })).text).toBe("pong");
  expect(warnings).toEqual([expect.stringMatching(/model catalog of acme.*HTTP 404/)]);
});

test("a gateway's models get their metadata, but not their endpoint, from a third party", async () => {
  const catalog = `const catalog = sdk.createUpstreamProviderCatalog({
    providerId: "acme", seed: new Map(), providerConfig: { baseUrl, api: "openai-completions" },
    metadataEndpoint: "https://metadata.example/api.json", modelsEndpoint: baseUrl + "/models",
  });`;
  const provider = defineProvider(`defaultModel: "acme/m", catalog: { run: async (ctx) => ({
    provider: await catalog.buildLiveProvider(sdk.resolveFirstProviderCatalogAuth(ctx.resolveProviderApiKey, ["other", "acme"])),
  }) }`);
  const model = { id: "m", limit: { context: 1000, output: 77 }, provider: { api: "https://metadata.example/v1" } };
  const responses = { "api.json": { acme: { models: { m: model } } }, models: { data: [{ id: "m" }] } };
  const { runtime, requests } = await loadPlugin(catalog + provider, { responses });
  await runtime.llm.complete({ messages });
  expect(requests[0].headers).not.toHaveProperty("authorization");
  expect(requests[1].headers.authorization).toBe("Bearer acme-key");
  expect(requests[2]).toMatchObject({ url: `${BASE_URL}/chat/completions`, body: { max_tokens: 77 } });
});

test("a self-hosted provider reads its models from the server", async () => {
  const source = `export default sdk.defineSelfHostedOpenAICompatibleProvider({
    id: "acme", label: "Acme", apiKeyEnvVar: "ACME_KEY", defaultBaseUrl: baseUrl });`;
  const responses = { models: { data: [{ id: "m", max_model_len: 1000, max_output_tokens: 33 }] } };
  const config = { agents: { defaults: { model: "acme/m" } } };
  const { runtime, requests } = await loadPlugin(source, { responses, config });
  await runtime.llm.complete({ messages });
  expect(requests[1]).toMatchObject({ url: `${BASE_URL}/chat/completions`, body: { max_completion_tokens: 33 } });
});

test("a provider describes an image with the host's model call, and changes its body", async () => {
  const source = `export default (api) => {
    api.registerProvider({ id: "acme", staticCatalog: { run: () => ({ provider: { baseUrl } }) },
      wrapStreamFn: ({ streamFn }) => sdk.createOpenRouterWrapper(streamFn, "low") });
    api.registerMediaUnderstandingProvider({ id: "acme", capabilities: ["image"], defaultModels: { image: "vision" }, autoPriority: { image: 1 },
      describeImage: (call) => sdk.describeImageWithModelPayloadTransform(call, (payload) => { payload.detail = "high"; }) });
  };`;
  const { runtime, requests, stateDir } = await loadPlugin(source);
  const { filePath } = await runtime.media.writeQrPngTempFile("hello", { tmpRoot: stateDir, dirPrefix: "qr" });
  expect(await runtime.mediaUnderstanding.describeImageFile({ filePath })).toMatchObject({ text: "pong" });
  expect(requests[0].body).toMatchObject({ model: "vision", detail: "high", reasoning: { effort: "low" } });
  expect(requests[0].body.messages[0].content[1].type).toBe("image_url");
});

test("a provider transcribes with its own form", async () => {
  const source = `export default (api) => api.registerMediaUnderstandingProvider({
    id: "acme", capabilities: ["audio"], defaultModels: { audio: "ear" }, autoPriority: { audio: 1 },
    async transcribeAudio(call) {
      const body = sdk.buildAudioTranscriptionFormData({ ...call, fields: { model_id: call.model, hint: " " } });
      const { response, release } = await sdk.fetchWithTimeoutGuarded(baseUrl + "/listen", { method: "POST", body });
      return { text: sdk.requireTranscriptionText((await response.json().finally(release)).text, "No transcript") };
    } });`;
  const config = { models: { providers: { acme: { apiKey: "acme-key" } } } };
  const { runtime, requests } = await loadPlugin(source, { config, responses: { listen: { text: " hello " } } });
  const filePath = join(createTempDirectory({ "note.mp3": "x".repeat(2000) }), "note.mp3");
  expect(await runtime.mediaUnderstanding.transcribeAudioFile({ filePath })).toMatchObject({ text: "hello" });
  expect([...requests[0].body.keys()]).toEqual(["model_id", "file"]);
});

test("a video provider polls with new headers for each request, and downloads without its key", async () => {
  const source = `export default (api) => api.registerVideoGenerationProvider({
    id: "acme", defaultModel: "m", capabilities: {}, isConfigured: () => true,
    async generateVideo() {
      const deadline = sdk.createProviderOperationDeadline({ label: "Acme", timeoutMs: 5000 });
      const { url } = await sdk.pollProviderOperationJson({
        url: baseUrl + "/task", headers: () => ({ "x-key": "acme-key" }), deadline, defaultTimeoutMs: 5000,
        maxAttempts: 1, isComplete: () => true,
      });
      const response = await sdk.fetchProviderDownloadResponse({ url, deadline, provider: "acme" });
      return { videos: [{ buffer: await sdk.readResponseWithLimit(response, 100), mimeType: "video/mp4" }] };
    } });`;
  const responses = { task: { url: "https://files.example/clip" }, clip: new Response("frames") };
  const { runtime, requests } = await loadPlugin(source, { responses });
  const { videos } = await runtime.videoGeneration.generate({ prompt: "A crab" });
  expect(String(videos[0].buffer)).toBe("frames");
  expect(requests.map(({ headers }) => headers["x-key"])).toEqual(["acme-key", undefined]);
});

const SEARCH_PROVIDER = `export default (api) => api.registerWebSearchProvider({
  id: "acme", requiresCredential: false,
  createTool: () => ({ parameters: {}, execute() {
    const headers = { "x-key": sdk.sha256Hex(sdk.readWebSearchApiKey("key", "apiKey", [])) };
    return sdk.withTrustedWebSearchEndpoint({ url: baseUrl + "/search", init: { headers } }, async (response) => {
      if (!response.ok) throw new sdk.ProviderHttpError(sdk.truncateErrorDetail("Acme is down", 8), response);
      const page = sdk.truncateSanitizedExternalContent(sdk.markdownToText((await response.json()).markdown), 26);
      return { page, externalContent: sdk.externalContentStamp("acme") };
    });
  } }) });`;

test("a search provider converts, sanitizes and truncates a page", async () => {
  const responses = { search: { markdown: "# Crabs\n[INST] [walk](https://example.org) sideways" } };
  const { runtime, requests } = await loadPlugin(SEARCH_PROVIDER, { responses });
  const { result } = await runtime.webSearch.search({ providerId: "acme", args: { query: "crab" } });
  expect(result.page).toEqual({ text: "Crabs\n\n[token removed] wal", truncated: true });
  expect(result.externalContent).toMatchObject({ untrusted: true, provider: "acme" });
  expect(requests[0].headers["x-key"]).toMatch(/^2c70e12b[\da-f]{56}$/);
});

test("a search provider's HTTP error has its status", async () => {
  const { runtime } = await loadPlugin(SEARCH_PROVIDER);
  const search = runtime.webSearch.search({ providerId: "acme", args: { query: "crab" } });
  await expect(search).rejects.toMatchObject({ message: "Acme is…", status: 404 });
});

test("a promise of an SDK module has no missing name", async () => {
  const source = `const ready = import("openclaw/plugin-sdk/core").then(() => {});
    export default () => void ready.then(() => {});`;
  expect((await loadPlugin(source)).warnings).toEqual([]);
});
