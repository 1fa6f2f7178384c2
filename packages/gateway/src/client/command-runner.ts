import { type Clock, errorCode, getErrorMessage, LinkedAbort, raceWithSignal, repeat } from "@oc/core";
import * as v from "valibot";
import { createClosedError, DuplexEndpoint } from "../duplex/endpoint.ts";
import { createInvalidRequestError, createUnavailableError } from "../errors.ts";
import { assertDuplexMatches, type HostedCommand } from "../nodes/commands.ts";
import type { NodeReply } from "../nodes/links.ts";
import type { NodeCommandIo } from "../nodes/types.ts";
import { POLICY } from "../protocol.ts";

/** Reserves 1 KiB for the frame around a result. */
const MAX_REPLY_BYTES = POLICY.maxPayload - 1024;
const HEARTBEAT_INTERVAL_MS = 5000;

const invokeRequest = v.object({
  id: v.string(),
  nodeId: v.string(),
  command: v.string(),
  paramsJSON: v.nullish(v.string()),
  sessionKey: v.nullish(v.string()),
  /** OpenClaw's gateway omits it, and then the command's declaration decides. */
  duplex: v.optional(v.boolean()),
});
const inputEvent = v.object({ id: v.string(), payloadJSON: v.string() });
const cancelEvent = v.object({ invokeId: v.string() });

type InvokeRequest = v.InferOutput<typeof invokeRequest>;

interface CommandRunnerDeps {
  hosted: HostedCommand[];
  sendRequest(method: string, params: object): Promise<unknown>;
  clock: Clock;
}

/** Runs the invocations of one connection to the gateway. */
export interface CommandRunner {
  /** Handles the events `node.invoke.request`, `.input` and `.cancel`, and ignores others. */
  handleEvent(event: string, payload: unknown): void;
  abortAll(): void;
}

function throwRawIoUnsupported(): never {
  throw createInvalidRequestError("This node does not support io.emitChunk and io.onInput: use io.frames");
}

function createCommandIo(endpoint: DuplexEndpoint, signal: AbortSignal): NodeCommandIo {
  let isReady = false;
  const frames: NodeCommandIo["frames"] = {
    async send(message) {
      if (!isReady) throw createInvalidRequestError("Call io.frames.onMessage before io.frames.send");
      await endpoint.send(message);
    },
    onMessage(listener) {
      const unsubscribe = endpoint.onMessage(listener);
      if (!isReady) endpoint.sendReady();
      isReady = true;
      return unsubscribe;
    },
  };
  return Object.assign({ frames, signal }, { emitChunk: throwRawIoUnsupported, onInput: throwRawIoUnsupported });
}

function toReply(command: string, result: unknown): NodeReply {
  const payloadJSON = typeof result === "string" ? result : JSON.stringify(result ?? null);
  if (Buffer.byteLength(JSON.stringify(payloadJSON)) > MAX_REPLY_BYTES)
    throw new Error(`The result of ${command} is over 25 MiB`);
  return { ok: true, payloadJSON };
}

function toFailedReply(error: unknown): NodeReply {
  return { ok: false, error: { code: errorCode(error) ?? "UNAVAILABLE", message: getErrorMessage(error) } };
}

export function createCommandRunner({ hosted, sendRequest, clock }: CommandRunnerDeps): CommandRunner {
  const running = new Map<string, { controller: AbortController; endpoint?: DuplexEndpoint }>();

  async function executeCommand(request: InvokeRequest): Promise<NodeReply> {
    const { id, nodeId, command, paramsJSON, sessionKey } = request;
    const entry = hosted.find(({ definition }) => definition.command === command);
    if (!entry) throw createInvalidRequestError(`This node has no command ${command}`);
    const { definition, removeSignal } = entry;
    const isDuplex = request.duplex ?? Boolean(definition.duplex);
    assertDuplexMatches(definition, isDuplex);
    removeSignal.throwIfAborted();

    using stack = new DisposableStack();
    const controller = stack.use(new LinkedAbort(removeSignal));
    const { signal } = controller;
    let seq = 0;
    const sendFrame = (chunk: string): Promise<unknown> =>
      sendRequest("node.invoke.progress", { invokeId: id, nodeId, seq: seq++, chunk }).catch((error: unknown) =>
        controller.abort(error),
      );
    const endpoint = isDuplex ? new DuplexEndpoint({ controller, sendFrame }) : undefined;
    running.set(id, { controller, endpoint });
    stack.defer(() => running.delete(id));
    if (endpoint) {
      stack.defer(repeat(clock, HEARTBEAT_INTERVAL_MS, async () => void (await sendFrame(""))));
      stack.defer(() => controller.abort(createClosedError(`${command} has ended`)));
    }

    const io = endpoint && createCommandIo(endpoint, signal);
    const context = { signal, ...(sessionKey && { sessionKey }) };
    const result = await raceWithSignal(definition.handle(paramsJSON, io, context), signal);
    await endpoint?.drain();
    return toReply(command, result);
  }

  async function serveRequest(request: InvokeRequest): Promise<void> {
    const reply = await executeCommand(request).catch(toFailedReply);
    // It fails only when the connection does, which the reconnect loop handles.
    await sendRequest("node.invoke.result", { id: request.id, nodeId: request.nodeId, ...reply }).catch(() => {});
  }

  return {
    handleEvent(event, payload) {
      if (event === "node.invoke.request" && v.is(invokeRequest, payload)) void serveRequest(payload);
      else if (event === "node.invoke.input" && v.is(inputEvent, payload))
        running.get(payload.id)?.endpoint?.receive(payload.payloadJSON);
      else if (event === "node.invoke.cancel" && v.is(cancelEvent, payload))
        running.get(payload.invokeId)?.controller.abort(createUnavailableError("The gateway cancelled the invocation"));
    },
    abortAll() {
      for (const { controller } of running.values())
        controller.abort(createUnavailableError("The connection to the gateway has closed"));
    },
  };
}
