import { type AssistantMessage, isRecord, type MaybePromise } from "@oc/core";
import { createEventStream, createStreamFn } from "@oc/llm-host";
import type { MessageStream, ProviderModel, StreamContext, StreamFn, StreamOptions } from "@oc/model-auth";
import { createTransports } from "@oc/providers";

type Payload = Record<string, unknown>;
type StreamCall = { model: ProviderModel; context: StreamContext; options?: StreamOptions };

export { createEventStream as createAssistantMessageEventStream };

/** Sends one request to `model.baseUrl` with `options.apiKey`. It uses none of the host's credentials. */
export const streamSimple: StreamFn = (model, context, options = {}) => {
  const { provider, id, api = "openai-completions", baseUrl = "", maxTokens, compat } = model;
  const transport = createTransports({ fetch })[api] ?? (() => Promise.reject(new Error(`Unknown api ${api}`)));
  const endpoint = { provider, model: id, api, baseUrl, maxTokens, compat };
  const request = { messages: [], signal: options.signal ?? new AbortController().signal, onChunk() {} };
  return createStreamFn(transport, endpoint, request)(model, context, options);
};

/** Calls `streamFn` with an `onPayload` that applies `patch` before the caller's own. */
export function streamWithPayloadPatch(
  streamFn: StreamFn,
  model: ProviderModel,
  context: StreamContext,
  options: StreamOptions | undefined,
  patch: (payload: Payload) => void,
): ReturnType<StreamFn> {
  return streamFn(model, context, {
    ...options,
    onPayload(payload, payloadModel) {
      patch(payload);
      return options?.onPayload?.(payload, payloadModel);
    },
  });
}

export function createPayloadPatchStreamWrapper(
  baseStreamFn: StreamFn | undefined,
  patch: (call: StreamCall & { payload: Payload }) => void,
  { shouldPatch = (_call: StreamCall): boolean => true } = {},
): StreamFn {
  const streamFn = baseStreamFn ?? streamSimple;
  return (model, context, options) =>
    shouldPatch({ model, context, options })
      ? streamWithPayloadPatch(streamFn, model, context, options, (payload) =>
          patch({ payload, model, context, options }),
        )
      : streamFn(model, context, options);
}

export function composeProviderStreamWrappers(
  baseStreamFn: StreamFn | undefined,
  ...wrappers: (((streamFn: StreamFn | undefined) => StreamFn | undefined) | false | null | undefined)[]
): StreamFn | undefined {
  return wrappers.reduce((streamFn, wrap) => (wrap ? wrap(streamFn) : streamFn), baseStreamFn);
}

export function createToolStreamWrapper(baseStreamFn: StreamFn | undefined, isEnabled: boolean): StreamFn {
  return createPayloadPatchStreamWrapper(baseStreamFn, ({ payload }) => Object.assign(payload, { tool_stream: true }), {
    shouldPatch: () => isEnabled,
  });
}

export const defaultToolStreamExtraParams = (extraParams?: Payload): Payload => ({
  ...extraParams,
  tool_stream: extraParams?.tool_stream ?? true,
});

export function mapAssistantMessageStream(
  stream: MaybePromise<MessageStream>,
  transform: (stream: MessageStream) => MessageStream,
): MaybePromise<MessageStream> {
  return stream instanceof Promise ? stream.then(transform) : transform(stream as MessageStream);
}

/** Lets `mutate` change the messages in the events of `stream`, and its result. */
export function transformProviderStreamMessages(
  stream: MessageStream,
  mutate: (message: AssistantMessage) => void,
): MessageStream {
  return {
    async *[Symbol.asyncIterator]() {
      for await (const event of stream) {
        for (const message of [event.partial, event.message, event.error]) if (isRecord(message)) mutate(message);
        yield event;
      }
    },
    async result() {
      const message = await stream.result();
      mutate(message);
      return message;
    },
  };
}

/** The host's messages contain their media inline, so `context` has no reference to resolve. */
export const resolveProviderContext = async (context: StreamContext): Promise<StreamContext> => context;
