import { type Env, lazy } from "@oc/core";
import type { Transport } from "@oc/llm-host";
import type { Connections } from "./connections.ts";

export interface ProvidersDeps {
  fetch?: typeof globalThis.fetch;
  env?: Env;
}

type CreateTransport = (fetch: typeof globalThis.fetch) => Transport;

/** An import blocks the event loop for tens of milliseconds, so due timers run before and after it. */
async function importBetweenTicks<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
  const yieldToEventLoop = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 1));
  return yieldToEventLoop().then(load).finally(yieldToEventLoop);
}

/** Returns the built-in transports, keyed by `api`. Each vendor's SDK is imported on its first request. */
export function createTransports({ fetch, env = process.env }: ProvidersDeps = {}): Record<string, Transport> {
  let connections: Promise<Connections> | undefined;

  async function getPooledFetch(): Promise<typeof globalThis.fetch> {
    connections ??= import("./connections.ts").then(({ openConnections }) => openConnections(env));
    return (await connections).fetch;
  }

  function createLazyTransport(load: () => Promise<CreateTransport>): Transport {
    const loadTransport = lazy(async () => {
      const fetchFunction = fetch ?? (await importBetweenTicks(getPooledFetch));
      return (await importBetweenTicks(load))(fetchFunction);
    });
    const transport: Transport = async (endpoint, request) => (await loadTransport())(endpoint, request);
    transport.close = async () => (await connections)?.close();
    return transport;
  }

  return {
    "openai-completions": createLazyTransport(
      async () => (await import("./openai-compatible.ts")).createOpenAiCompatibleTransport,
    ),
    ollama: createLazyTransport(async () => (await import("./ollama.ts")).createOllamaTransport),
    "openai-responses": createLazyTransport(async () => (await import("./openai.ts")).createOpenAiResponsesTransport),
    "anthropic-messages": createLazyTransport(async () => (await import("./anthropic.ts")).createAnthropicTransport),
    "google-generative-ai": createLazyTransport(async () => (await import("./google.ts")).createGoogleTransport),
  };
}
