import { isRecord, isSecretName, OcError, REDACTED, readBytesUpTo, tryParseJson } from "@oc/core";
import { parseStrictNonNegativeInteger } from "../util/numbers.ts";
import { type ReadTimeouts, readBody } from "./read-body.ts";

type ReadOptions = ReadTimeouts & { maxBytes?: number };

export async function readResponseTextPrefix(response: Response, maxBytes: number, timeouts?: ReadTimeouts) {
  const body = await readBody(response.body, maxBytes, timeouts);
  const text = new TextDecoder().decode(body.subarray(0, maxBytes), { stream: true });
  return { text, size: body.byteLength, truncated: body.byteLength > maxBytes };
}

export async function readResponseTextLimited(
  response: Response,
  maxBytes = 16 * 1024,
  timeouts?: ReadTimeouts,
): Promise<string> {
  return (await readResponseTextPrefix(response, maxBytes, timeouts)).text;
}

export async function readResponseTextSnippet(
  response: Response,
  { maxBytes = 8192, maxChars = 200, ...timeouts }: ReadOptions & { maxChars?: number } = {},
): Promise<string | undefined> {
  const text = await readResponseTextLimited(response, maxBytes, timeouts);
  return text.replace(/\s+/g, " ").trim().slice(0, maxChars) || undefined;
}

export async function readProviderTextResponse(
  response: Response,
  label: string,
  { maxBytes = 16 * 1024 * 1024, ...timeouts }: ReadOptions = {},
): Promise<string> {
  const onOverflow = () => new OcError("RESPONSE_TOO_LARGE", `${label}: the response is over ${maxBytes} bytes`);
  return new TextDecoder().decode(await readResponseWithLimit(response, maxBytes, { ...timeouts, onOverflow }));
}

const createMalformedError = (label: string): OcError =>
  new OcError("RESPONSE_MALFORMED", `${label}: malformed JSON response`);

export async function readProviderJsonResponse(
  response: Response,
  label: string,
  options?: ReadOptions,
): Promise<unknown> {
  const body = tryParseJson(await readProviderTextResponse(response, label, options));
  if (body === undefined) throw createMalformedError(label);
  return body;
}

export async function readProviderJsonObjectResponse(
  response: Response,
  label: string,
  options?: ReadOptions,
): Promise<Record<string, unknown>> {
  const body = await readProviderJsonResponse(response, label, options);
  if (!isRecord(body)) throw createMalformedError(label);
  return body;
}

export async function readProviderJsonArrayFieldResponse(
  response: Response,
  label: string,
  field: string,
  options?: ReadOptions,
): Promise<unknown[]> {
  const items = (await readProviderJsonObjectResponse(response, label, options))[field];
  if (!Array.isArray(items)) throw createMalformedError(label);
  return items;
}

type OnOverflow = (overflow: { size: number; maxBytes: number; res?: Response }) => Error;

function assertWithinLimit(body: Buffer, maxBytes: number, onOverflow?: OnOverflow, res?: Response): Buffer {
  if (body.byteLength <= maxBytes) return body;
  throw (
    onOverflow?.({ size: body.byteLength, maxBytes, res }) ??
    new OcError("RESPONSE_TOO_LARGE", `The response is over ${maxBytes} bytes`)
  );
}

export async function readResponseWithLimit(
  response: Response,
  maxBytes: number,
  options: ReadTimeouts & { onOverflow?: OnOverflow } = {},
): Promise<Buffer> {
  return assertWithinLimit(await readBody(response.body, maxBytes, options), maxBytes, options.onOverflow, response);
}

export async function readByteStreamWithLimit(
  body: AsyncIterable<Uint8Array>,
  { maxBytes, onOverflow }: { maxBytes: number; onOverflow?: OnOverflow },
): Promise<Buffer> {
  return assertWithinLimit(await readBytesUpTo(body, maxBytes), maxBytes, onOverflow);
}

/** A response with an error status. Its `code` is the vendor's if the plugin passes one, else `RESPONSE_FAILED`. */
export class ProviderHttpError extends OcError {
  readonly status: number;
  readonly statusCode: number;

  constructor(message: string, { status, code = "RESPONSE_FAILED" }: { status: number; code?: string }) {
    super(code, message);
    this.status = status;
    this.statusCode = status;
  }
}

export const truncateErrorDetail = (detail: string, maxLength = 220): string =>
  detail.length > maxLength ? `${detail.slice(0, maxLength - 1).toWellFormed()}…` : detail;

/** Returns a `RESPONSE_FAILED` error. It omits the body, which may echo a credential. */
export async function createProviderHttpError(response: Response, label: string): Promise<Error> {
  await response.body?.cancel();
  const { status } = response;
  return new ProviderHttpError(`${label}: HTTP ${status}`, { status });
}

export async function assertOkOrThrowProviderError(response: Response, label: string): Promise<void> {
  if (!response.ok) throw await createProviderHttpError(response, label);
}

export { assertOkOrThrowProviderError as assertOkOrThrowHttpError };

/** Masks the credentials of `requestHeaders` in an error body. */
export function redactProviderResponseErrorText(
  text: string,
  requestHeaders?: ConstructorParameters<typeof Headers>[0],
): string {
  const secrets = [...new Headers(requestHeaders)].filter(([name]) => isSecretName(name) || name === "authorization");
  return secrets.reduce((masked, [, value]) => masked.replaceAll(value.split(" ").at(-1) || REDACTED, REDACTED), text);
}

/** Returns a copy of `response` that calls `release` once its body has ended, failed or been cancelled. */
export function responseWithRelease(response: Response, release: () => Promise<void>): Response {
  const { readable, writable } = new TransformStream();
  void Promise.resolve(response.body?.pipeTo(writable)).then(release, release);
  return response.body ? new Response(readable, response) : response;
}

/** Returns `null` without a header. Throws `RESPONSE_MALFORMED` unless its comma-separated values are one integer. */
export function parseMediaContentLength(header: string | null): number | null {
  if (header === null) return null;
  const lengths = new Set(header.split(",").map(parseStrictNonNegativeInteger));
  const [length] = lengths;
  if (length !== undefined && lengths.size === 1) return length;
  throw new OcError("RESPONSE_MALFORMED", `The content-length header is invalid: ${header}`);
}

/** Decodes a WebSocket message in any of the forms that `ws` emits. */
export function rawDataToString(data: string | Buffer | ArrayBuffer | Buffer[]): string {
  return typeof data === "string" ? data : new TextDecoder().decode(Array.isArray(data) ? Buffer.concat(data) : data);
}
