import type { Dispatcher } from "undici";
import { ObservableBody } from "./ai-sdk/observe-responses.ts";

const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);
/** The count of unread chunks at which the socket is paused. */
const MAX_BUFFERED_CHUNKS = 16;

/** Passes a response from the socket to a web stream, without a Node stream in between. */
class ResponseHandler implements Dispatcher.DispatchHandler {
  readonly #response = Promise.withResolvers<Response>();
  readonly #signal: AbortSignal | null | undefined;
  #request: Dispatcher.DispatchController | undefined;
  #body: ObservableBody | undefined;
  /** Unset after the reader has cancelled the body. */
  #bodyController: ReadableStreamDefaultController<Uint8Array> | undefined;

  constructor(signal: AbortSignal | null | undefined) {
    this.#signal = signal;
    signal?.addEventListener("abort", this.#abort);
  }

  get response(): Promise<Response> {
    return this.#response.promise;
  }

  onRequestStart(request: Dispatcher.DispatchController): void {
    this.#request = request;
    if (this.#signal?.aborted) this.#abort();
  }

  onResponseStart(request: Dispatcher.DispatchController, status: number, fields: object, reason = ""): void {
    if (status < 200) return;
    if (!STATUSES_WITHOUT_BODY.has(status)) this.#body = this.#createBody(request);
    const headers = Object.entries(fields).map(([name, value]): [string, string] => [name, String(value)]);
    // `Response` rejects most other characters, which a localized server may send.
    const statusText = reason.replace(/[^ -~]/g, "?");
    this.#response.resolve(new Response(this.#body, { status, statusText, headers }));
  }

  onResponseData(request: Dispatcher.DispatchController, chunk: Uint8Array): void {
    this.#body?.onData?.();
    this.#bodyController?.enqueue(chunk);
    if (this.#bodyController?.desiredSize === 0) request.pause();
  }

  onResponseEnd(): void {
    this.#signal?.removeEventListener("abort", this.#abort);
    this.#bodyController?.close();
  }

  onResponseError(_request: Dispatcher.DispatchController, cause: Error): void {
    this.#signal?.removeEventListener("abort", this.#abort);
    this.#response.reject(new TypeError("fetch failed", { cause }));
    this.#bodyController?.error(cause);
  }

  readonly #abort = (): void => {
    this.#response.reject(this.#signal?.reason);
    this.#request?.abort(this.#signal?.reason);
  };

  #createBody(request: Dispatcher.DispatchController): ObservableBody {
    return new ObservableBody(
      {
        start: (controller) => {
          this.#bodyController = controller;
        },
        pull: () => request.resume(),
        cancel: (reason) => {
          this.#bodyController = undefined;
          request.abort(reason);
        },
      },
      { highWaterMark: MAX_BUFFERED_CHUNKS },
    );
  }
}

/** `fetch` for a request with a JSON body or none. The standard one would add a tenth to the CPU time of a turn. */
export async function sendRequest(dispatcher: Dispatcher, url: URL, init: RequestInit = {}): Promise<Response> {
  const { method = "GET", signal } = init;
  signal?.throwIfAborted();
  const headers = { accept: "*/*", ...Object.fromEntries(new Headers(init.headers)), "accept-encoding": "identity" };
  const path = url.pathname + url.search;
  const handler = new ResponseHandler(signal);
  dispatcher.dispatch({ origin: url.origin, path, method, headers, body: init.body as string }, handler);
  return await handler.response;
}
