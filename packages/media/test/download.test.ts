import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { createMedia, renderQrPngBase64 } from "@oc/media";
import { createTempDirectory, runNode } from "@oc/test-kit";
import { describe, expect, onTestFinished, test } from "vitest";

const png = Buffer.from(await renderQrPngBase64("hello"), "base64");
const ssrfPolicy = { allowedHostnames: ["127.0.0.1"] };
const lookupLoopback = async () => [{ address: "127.0.0.1" }];

async function startServer(handler: RequestListener) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handler(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, requests };
}

function createFixture() {
  const stateDir = createTempDirectory();
  const media = createMedia({ stateDir, lookup: lookupLoopback });
  onTestFinished(media.close);
  const inbound = join(stateDir, "media", "inbound");
  return { media, inbound, saved: () => (existsSync(inbound) ? readdirSync(inbound) : []) };
}

describe("the guard", () => {
  test("every download path rejects a private address, by name or literal, before any request", async () => {
    const { media } = createFixture();
    const { port, requests } = await startServer((_, response) => response.end(png));
    for (const host of ["127.0.0.1", "2130706433", "[::ffff:127.0.0.1]", "localhost", "LOCALHOST.", "files.test"]) {
      const url = `http://${host}:${port}/a.png`;
      const expectedError = { code: "fetch_failed", message: expect.stringContaining("private") };
      await expect(media.readRemoteMediaBuffer({ url })).rejects.toMatchObject(expectedError);
      await expect(media.saveRemoteMedia({ url })).rejects.toMatchObject(expectedError);
      await expect(media.loadWebMedia(url)).rejects.toMatchObject(expectedError);
      await expect(media.guardedFetch({ url })).rejects.toMatchObject({ code: "URL_BLOCKED" });
    }
    expect(requests).toEqual([]);
  });

  test("checks every address of a name, with a fetch that cannot connect", async () => {
    const getDecision = (addresses: string[], url = "https://files.test/", policy = {}) =>
      createMedia({
        fetch: async () => new Response("ok"),
        lookup: async () => addresses.map((address) => ({ address })),
      })
        .guardedFetch({ url, policy })
        .then(
          ({ release }) => release().then(() => "sent"),
          ({ code }) => code,
        );
    const closed = `0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 240.0.0.1 198.18.0.1 :: ::1 fe80::1
      fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: 2600::5efe:a00:1 nonsense`;
    for (const address of closed.split(/\s+/))
      expect(await getDecision(["93.184.0.1", address]), address).toBe("URL_BLOCKED");
    const open = ["93.184.0.1", "2600::1", "64:ff9b::5db8:1"];
    expect(await getDecision(open)).toBe("sent");
    for (const url of ["ftp://files.test/", "http://a.local/", "http://a.internal/", "http://u:p@files.test/"])
      expect(await getDecision(open, url)).toBe("URL_BLOCKED");
    const policy = { hostnameAllowlist: ["*.cdn.test"] };
    expect(await getDecision(open, "https://a.cdn.test/", policy)).toBe("sent");
    expect(await getDecision(open, "https://badcdn.test/", policy)).toBe("URL_BLOCKED");
  });

  test("an allowed host downloads, and its redirect to another private one is rejected", async () => {
    const { media } = createFixture();
    const other = await startServer((_, response) => response.end("secret"));
    const { url } = await startServer((request, response) =>
      request.url === "/a"
        ? response.end(png)
        : response.writeHead(302, { location: `http://localhost:${other.port}` }).end(),
    );
    expect(await media.readRemoteMediaBuffer({ url: `${url}/a`, ssrfPolicy })).toEqual({
      buffer: png,
      contentType: "image/png",
      fileName: "a.png",
    });
    await expect(media.readRemoteMediaBuffer({ url, ssrfPolicy })).rejects.toThrow(/localhost is a private/);
    await expect(media.guardedFetch({ url: other.url, policy: { allowedOrigins: [url] } })).rejects.toThrow(/private/);
    expect(other.requests).toEqual([]);
  });

  test("connects to the address that it checked, through a plugin's own fetch too", async () => {
    const { port } = await startServer((request, response) => response.end(request.headers.host));
    const url = `http://pinned.localhost:${port}/`;
    let lookups = 0;
    const { response, finalUrl, release } = await createMedia().guardedFetch({
      url,
      policy: { allowPrivateNetwork: true },
      lookupFn: () => (lookups++ === 0 ? lookupLoopback() : Promise.reject(new Error("asked twice"))),
      fetchImpl: (input, init) => fetch(input.replace("pinned", "other"), init),
    });
    expect(await response.text()).toEqual(`other.localhost:${port}`);
    expect(finalUrl).toEqual(url);
    await release();
  });

  test("keeps credentials from another origin, and counts redirects", async () => {
    const { media } = createFixture();
    const other = await startServer((_, response) => response.end("ok"));
    const { url, requests } = await startServer((request, response) =>
      response.writeHead(307, { location: request.url === "/loop" ? "/loop" : other.url }).end(),
    );
    const requestInit = { headers: { authorization: "Bearer t", cookie: "a=b", "x-key": "k", accept: "image/*" } };
    await expect(media.readRemoteMediaBuffer({ url: `${url}/loop`, ssrfPolicy, requestInit })).rejects.toThrow(
      /redirects/,
    );
    expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill("Bearer t"));
    await media.readRemoteMediaBuffer({ url, ssrfPolicy, requestInit });
    expect(other.requests[0].headers.accept).toBe("image/*");
    expect(Object.keys(other.requests[0].headers).filter((name) => /authorization|cookie|x-key/.test(name))).toEqual(
      [],
    );
  });
});

describe("bodies", () => {
  test("one that is endless, idle, truncated or over the limit fails and leaves no file", async () => {
    const { media, saved } = createFixture();
    let written = 0;
    const { url } = await startServer((request, response) => {
      const writeUntilFull = () => {
        do written += 65_536;
        while (response.write(Buffer.alloc(65_536)));
      };
      if (request.url === "/endless") response.on("drain", writeUntilFull).emit("drain");
      if (request.url === "/silent") response.write("a");
      if (request.url === "/cut") response.writeHead(200, { "content-length": 9 }).write("a", () => response.destroy());
      if (request.url === "/declared") response.writeHead(200, { "content-length": 1e9 }).write("a");
    });
    const getErrorCode = (path: string, options = {}) =>
      media.saveRemoteMedia({ url: url + path, ssrfPolicy, maxBytes: 500_000, ...options }).catch(({ code }) => code);
    expect(await getErrorCode("/endless")).toBe("max_bytes");
    expect(await getErrorCode("/declared")).toBe("max_bytes");
    await expect(media.loadWebMedia(`${url}/endless`, 1000, { ssrfPolicy })).rejects.toMatchObject({
      code: "max_bytes",
    });
    expect(written).toBeLessThan(40e6);
    for (const path of ["/silent", "/no-headers", "/cut"])
      for (const limit of [{ readIdleTimeoutMs: 60 }, { timeoutMs: 60 }])
        expect(await getErrorCode(path, limit)).toBe("fetch_failed");
    const atClose = getErrorCode("/silent");
    await expect.poll(saved).toHaveLength(1);
    await media.close();
    expect(saved()).toEqual([]);
    expect(await atClose).toBe("fetch_failed");
  });

  test("retries only on request and only transient errors, and redacts the URL's secrets", async () => {
    const { media } = createFixture();
    const statuses = [503, 503, 408, 200, 404];
    const server = await startServer((_, response) => response.writeHead(statuses.shift() ?? 200).end("12345"));
    const request = { url: `${server.url}/bot12:hunter2/a.txt?token=hunter2`, ssrfPolicy, maxBytes: 5 };
    const retry = { attempts: 3, minDelayMs: 1, maxDelayMs: 1 };
    const error = await media.readRemoteMediaBuffer(request).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "MediaFetchError", code: "http_error", status: 503 });
    expect(error.message).toContain(`${server.url}/***/a.txt?token=***`);
    expect(String((await media.readRemoteMediaBuffer({ ...request, retry })).buffer)).toBe("12345");
    await expect(media.readRemoteMediaBuffer({ ...request, retry })).rejects.toMatchObject({ status: 404 });
  });
});

describe("saving", () => {
  test("names a file by its true type, in a private directory", async () => {
    const { media, inbound } = createFixture();
    const saved = await media.saveMediaBuffer(png, "text/plain", undefined, undefined, "../my (1) фото!.jpg");
    expect(saved).toMatchObject({ size: png.length, contentType: "image/png", path: join(inbound, saved.id) });
    expect(saved.id).toMatch(/^my_1_фото---[\da-f-]{36}\.png$/);
    expect(statSync(dirname(saved.path)).mode & 0o777).toBe(0o700);
    expect((await media.loadWebMedia(`media://inbound/${saved.id}`, { localRoots: [] })).buffer).toEqual(png);
    expect((await media.saveMediaBuffer(Buffer.from("x"), undefined, "a/b", 1, `${"𠮷".repeat(99)}.xyz`)).id).toMatch(
      /\.xyz$/,
    );
    expect((await media.saveMediaBuffer(Buffer.from("x"), "image/jpg")).id).toMatch(/\.jpg$/);
    for (const subdir of ["../x", "/x", "a/../../x"])
      await expect(media.saveMediaBuffer(png, undefined, subdir)).rejects.toMatchObject({
        code: "MEDIA_INVALID_INPUT",
      });
    await expect(media.saveMediaBuffer(png, undefined, undefined, 3)).rejects.toMatchObject({
      code: "MEDIA_TOO_LARGE",
    });
  });

  test("derives a response's name from its header, the hint, then the URL", async () => {
    const { media } = createFixture();
    const save = (disposition: string, options = {}) =>
      media.saveResponseMedia(new Response(Buffer.from("a,b"), { headers: { "content-disposition": disposition } }), {
        sourceUrl: "https://files.test/a%20b",
        ...options,
      });
    const saved = await save("attachment; filename*=UTF-8''..%2F%C3%A9.csv", { filePathHint: "x/h.txt" });
    expect(saved.fileName).toBe("é.csv");
    expect(saved.contentType).toBe("text/csv");
    expect(readFileSync(saved.path, "utf8")).toBe("a,b");
    for (const name of ["会议记录.txt", "à la carte.txt"])
      expect((await save(Buffer.from(`attachment; filename="${name}"`).toString("latin1"))).fileName).toBe(name);
    expect((await save('attachment; filename="café.txt"')).fileName).toBe("café.txt");
    expect((await save("attachment; filename*=UTF-8''%C3%83%C2%A9.txt")).fileName).toBe("Ã©.txt");
    expect((await save(';;"', { filePathHint: "x/h.txt" })).fileName).toBe("h.txt");
    expect(await save("", { fallbackContentType: "text/markdown" })).toMatchObject({
      fileName: "a b",
      contentType: "text/markdown",
    });
  });
});

test("saves a download without holding it in memory", async () => {
  const { url } = await startServer(async (_, response) => {
    for (let sent = 0; sent < 96; sent++)
      await new Promise((resolve) => response.write(Buffer.alloc(2 ** 20), resolve));
    response.end();
  });
  const script = `import { createMedia } from "@oc/media";
    const media = createMedia({ stateDir: ${JSON.stringify(createTempDirectory())} });
    let held = 0;
    const measure = () => { gc(); gc(); held = Math.max(held, process.memoryUsage().arrayBuffers); };
    async function fetchImpl(url, init) {
      let seen = 0;
      const watch = new TransformStream({ transform(chunk, out) {
        if ((seen += chunk.length) > 2 ** 24) { seen = 0; measure(); }
        out.enqueue(chunk);
      } });
      return new Response((await fetch(url, init)).body.pipeThrough(watch));
    }
    const { size } = await media.saveRemoteMedia({ ...${JSON.stringify({ url, ssrfPolicy })}, fetchImpl });
    console.log(JSON.stringify([size, held].map((bytes) => bytes / 2 ** 20)));`;
  const [size, peakMib] = JSON.parse((await runNode(["--expose-gc", "--input-type=module", "-e", script])).stdout);
  expect(size).toBe(96);
  expect(peakMib).toBeGreaterThan(0);
  expect(peakMib).toBeLessThan(32);
});

test("a 307 redirect to another origin does not forward the body", async () => {
  const other = await startServer((request, response) => request.pipe(response));
  const { url } = await startServer((_, response) => response.writeHead(307, { location: other.url }).end());
  const requestInit = { method: "POST", body: "secret" };
  const { buffer } = await createFixture().media.readRemoteMediaBuffer({ url, ssrfPolicy, requestInit });
  expect(other.requests).toMatchObject([{ method: "POST" }]);
  expect(String(buffer)).toBe("");
});
