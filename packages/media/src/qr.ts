import { join } from "node:path";
import type { QRCode } from "qrcode";
import { createInvalidInputError } from "./errors.ts";

export interface QrPngOptions {
  /** Pixels per module, from 1 to 12. Default 6. */
  scale?: number;
  /** From 0 to 16. Default 4. */
  marginModules?: number;
}

export interface QrFileOptions extends QrPngOptions {
  tmpRoot: string;
  dirPrefix: string;
  /** Default `qr.png`. */
  fileName?: string;
}

export interface QrFile {
  filePath: string;
  /** A new private directory, which the caller removes. */
  dirPath: string;
  mediaLocalRoots: string[];
}

/** The capacity at this error correction level, for digits only. */
const MAX_CHARACTERS = 5596;
const LEVEL = { errorCorrectionLevel: "M" } as const;
const BLACK_ON_WHITE = "\x1b[47m\x1b[30m";
const ON_BLACK = "\x1b[40m";
const ON_WHITE = "\x1b[47m";
const RESET = "\x1b[0m";

function createRangeError(message: string): RangeError {
  return Object.assign(new RangeError(message), { code: "MEDIA_INVALID_INPUT" });
}

function validateRange(name: string, value: number, min: number, max: number): number {
  const whole = Math.floor(value);
  if (Number.isFinite(value) && whole >= min && whole <= max) return whole;
  throw createRangeError(`${name} must be a finite number from ${min} to ${max}`);
}

function checkSegment(name: string, value: string): void {
  if (typeof value !== "string" || !/^(?!\.\.?$)[^\\/\0]+$/.test(value))
    throw createRangeError(`${name} must be one path segment that is not empty`);
}

async function encodeText<T>(text: string, draw: (library: typeof import("qrcode")) => T | Promise<T>): Promise<T> {
  if (typeof text !== "string" || !text)
    throw createInvalidInputError("The text of a QR code must be a string that is not empty");
  const tooLong = "The text is too long for a QR code, whose capacity is 2,331 bytes";
  if (text.length > MAX_CHARACTERS) throw createInvalidInputError(tooLong);
  const { default: library } = await import("qrcode");
  try {
    return await draw(library);
  } catch (cause) {
    throw createInvalidInputError(tooLong, { cause });
  }
}

function renderPng(text: string, { scale = 6, marginModules = 4 }: QrPngOptions): Promise<Buffer> {
  const size = {
    scale: validateRange("scale", scale, 1, 12),
    margin: validateRange("marginModules", marginModules, 0, 16),
  };
  // Grey, with each row as its difference from the one above: pngjs would try five filters on four channels.
  const rendererOpts: object = { colorType: 0, filterType: 2 };
  return encodeText(text, (library) => library.toBuffer(text, { ...LEVEL, ...size, rendererOpts }));
}

/** Renders `text` as a QR code PNG in base64. Rejects with `MEDIA_INVALID_INPUT` for empty text or over 2,331 bytes. */
export async function renderQrPngBase64(text: string, options: QrPngOptions = {}): Promise<string> {
  return (await renderPng(text, options)).toString("base64");
}

/** Like `renderQrPngBase64`, as a `data:` URL. */
export async function renderQrPngDataUrl(text: string, options?: QrPngOptions): Promise<string> {
  return `data:image/png;base64,${await renderQrPngBase64(text, options)}`;
}

/** Writes a QR code PNG into a new directory under `tmpRoot`. */
export async function writeQrPngTempFile(text: string, options: QrFileOptions): Promise<QrFile> {
  const { mkdir, mkdtemp, rm, writeFile } = process.getBuiltinModule("node:fs/promises");
  const { tmpRoot, dirPrefix, fileName = "qr.png" } = options;
  checkSegment("dirPrefix", dirPrefix);
  checkSegment("fileName", fileName);
  const png = await renderPng(text, options);
  await mkdir(tmpRoot, { recursive: true, mode: 0o700 });
  const dirPath = await mkdtemp(join(tmpRoot, dirPrefix));
  const filePath = join(dirPath, fileName);
  await writeFile(filePath, png, { mode: 0o600 }).catch(async (error) => {
    await rm(dirPath, { recursive: true, force: true });
    throw error;
  });
  return { filePath, dirPath, mediaLocalRoots: [dirPath] };
}

function drawTerminal({ modules }: QRCode, small: boolean): string {
  const isInside = (index: number): boolean => index >= 0 && index < modules.size;
  const getDarkBit = (row: number, column: number): number =>
    isInside(row) && isInside(column) && modules.get(row, column) ? 1 : 0;
  const withBorder = Array.from({ length: modules.size + 2 }, (_, index) => index - 1);
  const renderCell = (row: number, column: number): string =>
    small
      ? " ▀▄█".charAt(getDarkBit(row, column) + 2 * getDarkBit(row + 1, column))
      : `${getDarkBit(row, column) ? ON_BLACK : ON_WHITE}  `;
  return withBorder
    .filter((_, index) => !small || index % 2 === 0)
    .map((row) => (small ? BLACK_ON_WHITE : "") + withBorder.map((column) => renderCell(row, column)).join("") + RESET)
    .join("\n");
}

/** Renders a QR code with ANSI colours: one line per row of modules, or per two rows with `small`. */
export function renderQrTerminal(text: string, { small = false }: { small?: boolean } = {}): Promise<string> {
  return encodeText(text, (library) => drawTerminal(library.create(text, LEVEL), small));
}
