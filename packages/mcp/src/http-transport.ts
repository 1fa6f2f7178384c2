import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  type RequestId,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";

type SendArguments = Parameters<StreamableHTTPClientTransport["send"]>;

/** Fails a request whose response stream ends without a response. The SDK would leave it pending until its timeout. */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #pendingIds = new Set<RequestId | undefined>();

  override start(): Promise<void> {
    const { onmessage } = this;
    this.onmessage = (message) => {
      if (!("method" in message)) this.#pendingIds.delete(message.id);
      onmessage?.(message);
    };
    return super.start();
  }

  override send(message: SendArguments[0], options?: SendArguments[1]): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const { id } = message;
    const onRequestStreamEnd = (): void => {
      const error = { code: INTERNAL_ERROR, message: "the response stream ended without a result" };
      if (this.#pendingIds.has(id)) this.onmessage?.({ jsonrpc: "2.0", id, error });
      options?.onRequestStreamEnd?.();
    };
    this.#pendingIds.add(id);
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}
