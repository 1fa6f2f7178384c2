import { BoundedMap, stripTrailingSlashes } from "@oc/core";
import type { Endpoint, Transport } from "@oc/llm-host";
import type { Dialect, StreamingModel } from "./dialect.ts";
import { createResponseObserver } from "./observe-responses.ts";
import { toCallOptions } from "./options.ts";
import { createPayloadPatcher } from "./patch-payloads.ts";
import { omitUnboundReasoning } from "./reasoning-binding.ts";
import { readReply } from "./reply.ts";
import { createToolNames } from "./tool-identifiers.ts";
import { toTransportError } from "./transport-error.ts";

const MAX_CACHED_MODELS = 32;

/** Appends `version` to `baseUrl`, unless its path already has an API version. */
export function ensureApiVersion(baseUrl: string, version: string): string {
  const url = stripTrailingSlashes(baseUrl);
  return /\/v\d\w*(\/|$)/.test(new URL(url).pathname) ? url : `${url}/${version}`;
}

/** Creates a transport on an AI SDK language model. */
export function createSdkTransport(baseFetch: typeof globalThis.fetch | undefined, dialect: Dialect): Transport {
  const patcher = createPayloadPatcher(baseFetch);
  const { fetch, observe } = createResponseObserver(patcher.fetch);
  // Each model instance builds its response schemas, which takes longer than a loopback request.
  const models = new BoundedMap<string, StreamingModel>(MAX_CACHED_MODELS);
  const getModel = (endpoint: Endpoint): StreamingModel =>
    models.getOrInsertComputed(JSON.stringify(endpoint), () => dialect.createModel(endpoint, fetch));

  return async (endpoint, request) => {
    const toolNames = createToolNames(request.tools ?? [], dialect);
    const common = toCallOptions(endpoint, request, dialect, toolNames);
    const binding = dialect.bindsReasoning ? omitUnboundReasoning(common) : undefined;
    if (binding) common.prompt = binding.prompt;
    const options = { ...common, ...dialect.getOptions?.(endpoint, common, request) };
    if (request.onKeepalive) observe(request.signal, request.onKeepalive);
    if (request.onPayload) patcher.intercept(request.signal, request.onPayload);
    try {
      const { stream } = await getModel(endpoint).doStream(options);
      return await readReply(stream, request, { toolNames, prefixChecksum: binding?.prefixChecksum });
    } catch (error) {
      throw toTransportError(error);
    }
  };
}
