import type { TransportRequest } from "@oc/llm-host";

type PayloadListener = NonNullable<TransportRequest["onPayload"]>;

export interface PayloadPatcher {
  fetch: typeof globalThis.fetch;
  /** Passes the JSON body of each request with `signal` through `listener`. */
  intercept(signal: AbortSignal, listener: PayloadListener): void;
}

/** Wraps `baseFetch` to implement `onPayload`, since only some of the SDKs expose the final request body. */
export function createPayloadPatcher(baseFetch?: typeof globalThis.fetch): PayloadPatcher {
  const listeners = new WeakMap<AbortSignal, PayloadListener>();

  async function patchBody(body: string, listener: PayloadListener): Promise<string> {
    const payload = JSON.parse(body);
    return JSON.stringify((await listener(payload)) ?? payload);
  }

  return {
    intercept: (signal, listener) => void listeners.set(signal, listener),
    fetch(url, init) {
      const send = baseFetch ?? fetch;
      const listener = init?.signal && listeners.get(init.signal);
      if (!listener) return send(url, init);
      return patchBody(String(init.body), listener).then((body) => send(url, { ...init, body }));
    },
  };
}
