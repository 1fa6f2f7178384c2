import { randomBytes } from "node:crypto";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMedia } from "@oc/media";
import { createTempDirectory } from "@oc/test-kit";
import jsQR from "jsqr";
import sharp from "sharp";
import { expect, test } from "vitest";

const media = createMedia({ stateDir: "/nonexistent" }).forPlugin();
const createSolidImage = (width: number, height: number, background = "#f00", channels: 3 | 4 = 3) =>
  sharp({ create: { width, height, channels, background } });
const createNoiseImage = (side: number) =>
  sharp(randomBytes(side * side * 3), { raw: { width: side, height: side, channels: 3 } });
const png = await createSolidImage(40, 20).png().toBuffer();

test("the type comes from the bytes, then the name, then the header", async () => {
  const zip = Buffer.concat([Buffer.from("PK\x03\x04"), Buffer.alloc(60)]);
  const mp4 = Buffer.from("\0\0\0\x18ftypisom\0\0\0\0isommp42");
  expect(await media.detectMime(Buffer.concat([Buffer.from("junk"), png]).subarray(4))).toBe("image/png");
  expect(await media.detectMime({ buffer: png, filePath: "a.pdf", headerMime: "text/html" })).toBe("image/png");
  expect(await media.detectMime({ filePath: "https://a.test/A.MP3?x=.png", headerMime: "text/html" })).toBe(
    "audio/mpeg",
  );
  expect(await media.detectMime({ filePath: "a.constructor", headerMime: "Text/X; q=1" })).toBe("text/x");
  expect(await media.detectMime({ buffer: zip, filePath: "a.docx" })).toMatch(/wordprocessingml/);
  expect(await media.detectMime({ buffer: zip, filePath: "a.png" })).toBe("application/zip");
  expect(await media.detectMime({ buffer: mp4, headerMime: "audio/mp4" })).toBe("audio/mp4");
  expect(await media.detectMime({ filePath: "voice.webm", headerMime: "audio/webm" })).toBe("audio/webm");
  expect(["image/x", "text/x", "font/x", undefined].map(media.mediaKindFromMime)).toEqual([
    "image",
    "document",
    undefined,
    undefined,
  ]);
  expect(["a.OGG", "a.wav", { contentType: "Audio/Ogg; codecs=opus" }].map(media.isVoiceCompatibleAudio)).toEqual([
    true,
    false,
    true,
  ]);
});

test("a photo with an EXIF rotation comes out upright", async () => {
  const left = { input: await createSolidImage(20, 20, "#00f").png().toBuffer(), left: 0, top: 0 };
  const buffer = await createSolidImage(40, 20).composite([left]).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  expect(await media.getImageMetadata(buffer)).toEqual({ width: 20, height: 40 });
  const { data, info } = await sharp(await media.resizeToJpeg({ buffer, maxSide: 20, quality: 90 }))
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect(info.width).toBe(10);
  expect(info.height).toBe(20);
  expect(data[2] > 200).toBe(true);
  expect(data.at(-3) > 200).toBe(true);
});

test("resizes by width or side, and rejects what it cannot decode", async () => {
  const getResizedSize = async (...args) => media.getImageMetadata(await media.resizeToJpeg(...args));
  expect(await getResizedSize(await createSolidImage(20, 40).png().toBuffer(), { maxWidth: 10 })).toEqual({
    width: 10,
    height: 20,
  });
  expect(await getResizedSize(png, { maxSide: 80 })).toEqual({ width: 40, height: 20 });
  expect(await getResizedSize({ buffer: png, maxSide: 80, withoutEnlargement: false })).toEqual({
    width: 80,
    height: 40,
  });
  expect(await media.getImageMetadata(join(createTempDirectory({ "a.jpg": png }), "a.jpg"))).toEqual({
    width: 40,
    height: 20,
  });
  expect(await media.getImageMetadata(Buffer.from("no"))).toBe(null);
  expect(await media.getImageMetadata(Buffer.alloc(0))).toBe(null);
  for (const whole of [await createNoiseImage(200).jpeg().toBuffer(), await createNoiseImage(200).png().toBuffer()])
    await expect(media.resizeToJpeg(whole.subarray(0, whole.length / 2))).rejects.toMatchObject({
      code: "IMAGE_UNREADABLE",
    });
  const huge = await createSolidImage(5001, 5000).jpeg({ optimiseCoding: false }).toBuffer();
  await expect(media.resizeToJpeg(huge, { maxSide: 10 })).rejects.toMatchObject({ code: "IMAGE_TOO_MANY_PIXELS" });
});

test("loads an image as it is if it fits, and else re-encodes and renames it", async () => {
  const workspaceDir = createTempDirectory({
    "wrong.pdf": png,
    "w.png": await createSolidImage(3000, 30).png().toBuffer(),
    "clear.png": await createSolidImage(3000, 30, "#0000", 4).png().toBuffer(),
    "noise.png": await createNoiseImage(300).png().toBuffer(),
    "a.txt": "12345",
  });
  const load = (name: string, options = {}) =>
    media.loadWebMedia(name, { workspaceDir, localRoots: [workspaceDir], ...options });
  expect(await load("MEDIA: wrong.pdf")).toEqual({
    buffer: png,
    contentType: "image/png",
    kind: "image",
    fileName: "wrong.pdf",
  });
  const wide = await load("w.png");
  expect(wide.fileName).toBe("w.jpg");
  expect(wide.contentType).toBe("image/jpeg");
  expect((await media.getImageMetadata(wide.buffer)).width).toBe(2048);
  expect((await load("w.png", { optimizeImages: false })).contentType).toBe("image/png");
  expect((await load("clear.png")).contentType).toBe("image/png");
  expect((await load("noise.png", { maxBytes: 40_000 })).buffer.length).toBeLessThanOrEqual(40_000);
  expect((await load("a.txt", { maxBytes: 5 })).kind).toBe("document");
  for (const name of ["noise.png", "a.txt"])
    await expect(load(name, { maxBytes: 4 })).rejects.toMatchObject({ code: "MEDIA_TOO_LARGE" });
});

test("a path cannot leave its roots", async () => {
  const stateDir = createTempDirectory({ "media/a.txt": "in", "media-x/a.txt": "out", "secret.txt": "out" });
  const root = join(stateDir, "media");
  symlinkSync(join(stateDir, "secret.txt"), join(root, "link.txt"));
  symlinkSync(stateDir, join(root, "up"));
  const { loadWebMedia } = createMedia({ stateDir, env: { HOME: stateDir } });
  const getOutcome = (source: string, options = {}) =>
    loadWebMedia(source, options).then(
      ({ buffer }) => String(buffer),
      ({ code }) => code,
    );
  for (const path of ["/../secret.txt", "/link.txt", "/up/secret.txt", "/up/missing", "-x/a.txt"])
    expect(await getOutcome(root + path), path).toBe("path-not-allowed");
  expect(await getOutcome("~/media/a.txt")).toBe("in");
  expect(await getOutcome(pathToFileURL(join(root, "up/media/a.txt")).href)).toBe("in");
  expect(await getOutcome(`${root}/a.txt`, { localRoots: [`${root}-x`] })).toBe("path-not-allowed");
  expect(await getOutcome(`${root}/b`)).toBe("not-found");
  expect(await getOutcome(root)).toBe("not-file");
  for (const source of ["media://inbound/..%2Fa.txt", "a\0", ""]) expect(await getOutcome(source)).toBe("invalid-path");
  expect(await getOutcome("file://elsewhere/a")).toBe("invalid-file-url");
  expect(await getOutcome(root, { localRoots: ["/"] })).toBe("invalid-root");
  expect(await getOutcome(root, { localRoots: "any" })).toBe("unsafe-bypass");
  expect(await getOutcome("/virtual", { localRoots: "any", readFile: async () => Buffer.from("own") })).toBe("own");
});

test("a QR code decodes back to its text", async () => {
  for (const text of ["hello", "https://a.test/?q=Привет 👩‍👧", "x".repeat(600)]) {
    const image = sharp(Buffer.from(await media.renderQrPngBase64(text), "base64"));
    const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    expect(jsQR(new Uint8ClampedArray(data), info.width, info.height)?.data).toBe(text);
    if (text === "hello") expect(info.width).toBe(174);
  }
});

test("QR files, terminals and limits", async () => {
  const options = { tmpRoot: createTempDirectory(), dirPrefix: "qr-" };
  const { filePath, dirPath } = await media.writeQrPngTempFile("hello", options);
  expect(`data:image/png;base64,${readFileSync(filePath, "base64")}`).toBe(await media.renderQrPngDataUrl("hello"));
  expect(statSync(dirPath).mode & 0o777).toBe(0o700);
  expect((await media.renderQrTerminal("hello")).split("\n")).toHaveLength(23);
  const small = (await media.renderQrTerminal("hello", { small: true })).split("\n");
  expect(small.length).toBe(12);
  expect(small[1].includes(" █ ▄▄▄ █ ")).toBe(true);
  for (const bad of [{ scale: 13 }, { scale: NaN }, { marginModules: -1 }, { dirPrefix: "../a" }, { fileName: "" }])
    await expect(media.writeQrPngTempFile("a", { ...options, ...bad })).rejects.toThrow(RangeError);
  for (const text of ["", "x".repeat(3000)])
    await expect(media.renderQrPngBase64(text)).rejects.toMatchObject({ code: "MEDIA_INVALID_INPUT" });
});

test("decodes HEIC", async () => {
  // 128×64 of red, from heif-enc.
  const heic = Buffer.from(
    "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAUJtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAAA5waXRtAAAAAAABAAAAImlsb2MAAAAAREAAAQABAAAAAAFmAAEAAAAAAAAAHAAAACNpaW5mAAAAAAABAAAAFWluZmUCAAAAAAEAAGh2YzEAAAAAwmlwcnAAAACkaXBjbwAAAHhodmNDAQNwAAAAAAAAAAAAHvAA/P34+AAADwMgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQCEAAQArQgEBA3AAAAMAkAAAAwAAAwAeoBAgQWW6kkprm4EBAwIAAAMAAgAAAwACECIAAQAHRAHBcrAiQAAAABRpc3BlAAAAAAAAAIAAAABAAAAAEHBpeGkAAAAAAwgICAAAABZpcG1hAAAAAAAAAAEAAQOBAoMAAAAkbWRhdAAAABgoAa8LYPrGwdf/+g47+OMQeK97TLFFYsA=",
    "base64",
  );
  const { data, info } = await sharp(await media.resizeToJpeg(heic, { maxSide: 32 }))
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect(info.width).toBe(32);
  expect(info.height).toBe(16);
  expect(data[0] > 200).toBe(true);
  expect(data[2] < 50).toBe(true);
  await expect(media.resizeToJpeg(heic.subarray(0, -30))).rejects.toMatchObject({ code: "IMAGE_UNREADABLE" });
});
