import { assertEnforceable, assertResolved } from "@oc/config";
import { type AssistantMessage, type Clock, getOwnProperty, LinkedAbort, type Message, raceWithSignal } from "@oc/core";
import { type Auth, type ModelAuth, NO_KEY, type ProviderRegistry } from "@oc/model-auth";
import { type ModelCandidate, OFFLINE_MODEL_ID } from "./candidates.ts";
import { Cooldowns } from "./cooldowns.ts";
import { FailoverError, type FailoverReason, LlmError } from "./errors.ts";
import { KEEPALIVE_TIMEOUT_FACTOR, startIdleTimer } from "./idle-timer.ts";
import { withInlineReasoning } from "./inline-reasoning.ts";
import type { LocalServices } from "./local-service/services.ts";
import type { MeterCall } from "./metering.ts";
import { resolveStreamParams, resolveVendorParams } from "./model-params.ts";
import { withProviderHooks } from "./plugin-transport.ts";
import type { Endpoint, Prompt, Transport, TransportRequest } from "./port.ts";
import { getAuthHeader, getConfiguredHeaders } from "./request-headers.ts";
import { resolveEffort } from "./thinking.ts";
import type { ThinkingLevel } from "./thinking-levels.ts";

/** The failures that another credential may avoid. */
const CREDENTIAL_REASONS: FailoverReason[] = ["auth", "rate_limit", "billing"];
const IMAGE_NOTE = { type: "text", text: "[An image is left out: this model cannot take it.]" } as const;

export interface ModelRequest extends Prompt, Pick<TransportRequest, "onPayload"> {
  /** Mapped to the nearest level that the model supports. If unset, the vendor's default applies. */
  thinking?: ThinkingLevel;
  signal?: AbortSignal;
  /** The plugin to which the usage is attributed. */
  pluginId?: string;
}

export interface RequestSenderDeps {
  auth: Pick<ModelAuth, "providers" | "credentials" | "prepare">;
  transports: Readonly<Record<string, Transport>>;
  fallbackTransport?: Transport;
  services: Pick<LocalServices, "acquire">;
  meterCall: MeterCall;
  clock: Clock;
  closing: AbortSignal;
}

/**
 * Sends a request to one model. With `rotateProfiles`, a credential in a cooldown is skipped, and a rejected one is
 * replaced unless streaming has started.
 */
export type SendRequest = (
  candidate: ModelCandidate,
  request: ModelRequest,
  options: { rotateProfiles: boolean; requiredAuthMode?: Auth["mode"] },
) => Promise<AssistantMessage>;

/** Replaces each image with a text note. A message without images is returned unchanged. */
export function omitImages(message: Message): Message {
  if (message.role === "assistant" || typeof message.content === "string") return message;
  if (!message.content.some(({ type }) => type === "image")) return message;
  return { ...message, content: message.content.map((block) => (block.type === "image" ? IMAGE_NOTE : block)) };
}

/** Returns the transport for `candidate`, or throws `LLM_PROVIDER_UNKNOWN` or `LLM_API_UNKNOWN`. */
export function resolveTransport(
  transports: RequestSenderDeps["transports"],
  providers: ProviderRegistry,
  candidate: ModelCandidate,
): Transport {
  const { api, provider, baseUrl } = candidate;
  const plugin = providers.find(provider);
  if (!baseUrl && !plugin) throwUnknownProvider(candidate);
  const transport = getOwnProperty(transports, api);
  if (transport) return transport;
  const knownApis = Object.keys(transports).join(", ");
  const message = `models.providers.${provider}.api is ${api}, and must be one of: ${knownApis}`;
  const error = new LlmError("LLM_API_UNKNOWN", message);
  // The plugin may implement `api` itself, and then never calls the transport.
  if (plugin?.createStreamFn) return () => Promise.reject(error);
  throw error;
}

function throwUnknownProvider({ config, provider, model }: ModelCandidate): never {
  assertResolved(config, ["models", "providers", provider]);
  const message = `The model ${provider}/${model} needs models.providers.${provider}.baseUrl in the config`;
  throw new LlmError("LLM_PROVIDER_UNKNOWN", message);
}

async function resolveEndpoint(
  auth: Pick<ModelAuth, "prepare">,
  candidate: ModelCandidate,
  credential: Auth,
): Promise<Endpoint> {
  const { config, provider, model, api, maxTokens, compat } = candidate;
  assertEnforceable(config, "host");
  assertEnforceable(config, "provider", provider);
  const prepared = await auth.prepare(config, { provider, id: model, api }, credential);
  const usesAuthHeader = getOwnProperty(config.models?.providers, provider)?.authHeader;
  return {
    provider,
    model,
    api,
    baseUrl: prepared.baseUrl ?? candidate.baseUrl ?? throwUnknownProvider(candidate),
    apiKey: prepared.apiKey === NO_KEY || getAuthHeader(candidate) ? undefined : prepared.apiKey,
    authMode: usesAuthHeader && prepared.mode === "api-key" ? "token" : prepared.mode,
    headers: {
      ...candidate.catalogHeaders,
      ...getConfiguredHeaders(candidate),
      ...prepared.request?.headers,
    },
    maxTokens,
    contextWindow: candidate.isContextWindowConfigured ? candidate.contextWindow : undefined,
    compat,
  };
}

/** Calls `transport` under the idle timeout, with a lease on the provider's local service. */
async function callTransport(
  { clock, services }: Pick<RequestSenderDeps, "clock" | "services">,
  candidate: ModelCandidate,
  transport: Transport,
  endpoint: Endpoint,
  request: Omit<TransportRequest, "onChunk">,
): Promise<AssistantMessage> {
  const { config, api, provider, model, timeoutSeconds } = candidate;
  const headers = { ...(endpoint.apiKey && { authorization: `Bearer ${endpoint.apiKey}` }), ...endpoint.headers };
  const target = { providerId: provider, baseUrl: candidate.baseUrl ?? endpoint.baseUrl, headers };
  const lease = await services.acquire(config, target, request.signal);
  using attempt = new LinkedAbort(request.signal);
  const { signal } = attempt;
  const idleTimer = startIdleTimer(clock, timeoutSeconds * 1000, (hasOnlyKeepalives) => {
    const detail = hasOnlyKeepalives
      ? `only keepalives received for ${KEEPALIVE_TIMEOUT_FACTOR} times ${timeoutSeconds} s (timeoutSeconds)`
      : `no data received for ${timeoutSeconds} s (timeoutSeconds)`;
    attempt.abort(new FailoverError(endpoint, detail, "timeout"));
  });
  const { onChunk, onKeepalive } = idleTimer;
  try {
    const reply = await raceWithSignal(
      withInlineReasoning(transport)(endpoint, { ...request, signal, onChunk, onKeepalive }),
      signal,
    );
    return { role: "assistant", ...reply, api, provider, model, timestamp: clock.now() };
  } catch (error) {
    throw signal.aborted ? signal.reason : new FailoverError(endpoint, error);
  } finally {
    idleTimer.stop();
    lease?.release();
  }
}

/** Returns the transient failure that allows the earliest retry, else the last failure. */
function selectFailure(failures: FailoverError[]): FailoverError | undefined {
  const transient = failures.filter(({ isTransient }) => isTransient);
  return transient.sort((a, b) => (a.retryAfterMs ?? 0) - (b.retryAfterMs ?? 0))[0] ?? failures.at(-1);
}

/** Creates the function that resolves a candidate's transport and credentials, and sends its request. */
export function createRequestSender(deps: RequestSenderDeps): SendRequest {
  const { auth, transports, fallbackTransport, closing } = deps;
  const cooldowns = new Cooldowns(deps.clock);
  return async (candidate, { thinking, pluginId, ...prompt }, { rotateProfiles, requiredAuthMode }) => {
    using call = new LinkedAbort(prompt.signal, closing);
    const { signal } = call;
    signal.throwIfAborted();
    let hasStreamed = false;
    const wrapListener = (listener?: (delta: string) => void) => (delta: string) => {
      hasStreamed = true;
      listener?.(delta);
    };
    const request = {
      ...prompt,
      messages: candidate.input.includes("image") ? prompt.messages : prompt.messages.map(omitImages),
      tools: candidate.compat?.supportsTools === false ? undefined : prompt.tools,
      streamParams: resolveStreamParams(candidate, prompt.streamParams),
      vendorParams: resolveVendorParams(candidate, prompt.streamParams),
      effort: resolveEffort(auth.providers, candidate, thinking),
      onText: wrapListener(prompt.onText),
      onThinking: wrapListener(prompt.onThinking),
      signal,
    };
    const { provider, model, api } = candidate;
    const callModel = (transport: Transport, endpoint: Endpoint): Promise<AssistantMessage> =>
      deps.meterCall(candidate, { baseUrl: endpoint.baseUrl, pluginId }, () =>
        callTransport(deps, candidate, transport, endpoint, request),
      );
    if (fallbackTransport && api === OFFLINE_MODEL_ID)
      return await callModel(fallbackTransport, { provider, model, api, baseUrl: "" });

    const plugin = auth.providers.find(provider);
    const baseTransport = resolveTransport(transports, auth.providers, candidate);
    const transport = plugin ? withProviderHooks(baseTransport, plugin, candidate, thinking) : baseTransport;
    const credentials = auth.credentials(candidate);
    const failures: FailoverError[] = [];
    for (;;) {
      const { done, value: credential } = await raceWithSignal(credentials.next(), signal);
      if (done) throw selectFailure(failures);
      if (requiredAuthMode && credential.auth.mode !== requiredAuthMode) {
        const message = `requiredAuthMode is ${requiredAuthMode}, but the credential of ${provider} is ${credential.auth.mode}`;
        throw new LlmError("LLM_AUTH_MODE_MISMATCH", message);
      }
      const cooldownError = rotateProfiles && cooldowns.findError(candidate, credential.auth);
      if (cooldownError) {
        failures.push(cooldownError);
        continue;
      }
      try {
        const endpoint = await raceWithSignal(resolveEndpoint(auth, candidate, credential.auth), signal);
        const reply = await callModel(transport, endpoint);
        cooldowns.recordSuccess(candidate, credential.auth);
        await credential.report("accepted");
        return reply;
      } catch (error) {
        if (!(error instanceof FailoverError)) throw error;
        cooldowns.recordFailure(candidate, credential.auth, error);
        if (!CREDENTIAL_REASONS.includes(error.reason)) throw error;
        await credential.report("rejected");
        if (!rotateProfiles || hasStreamed) throw error;
        failures.push(error);
      }
    }
  };
}
