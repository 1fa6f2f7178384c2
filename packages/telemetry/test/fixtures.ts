import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, startModelServer } from "@oc/test-kit";
import { onTestFinished } from "vitest";

export const PRIVATE_TEXT = "private-text";

const toValue = ({ arrayValue, ...scalar }) => arrayValue?.values.map(toValue) ?? Object.values(scalar)[0];
const toAttributes = (pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, toValue(value)]));

/** An OTLP collector on loopback. Its getters decode `http/json`. */
export async function startCollector(statusCode = 200, statusText = undefined) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    response.writeHead(statusCode, statusText).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  const parseBodies = (path) => requests.filter(({ url }) => url === path).map(({ body }) => JSON.parse(body));
  return {
    endpoint,
    requests,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" },
    listSpans: () =>
      parseBodies("/v1/traces")
        .flatMap((body) => body.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)))
        .map((span) => ({ ...span, attributes: toAttributes(span.attributes) })),
    listMetrics: () => parseBodies("/v1/metrics").flatMap((body) => body.resourceMetrics[0].scopeMetrics[0].metrics),
  };
}

/** Returns the names of each trace's spans as a tree, in start order. */
export function toTrees(spans, parentId = undefined) {
  return spans
    .filter(({ parentSpanId }) => parentSpanId === parentId)
    .sort((a, b) => Number(BigInt(a.startTimeUnixNano) - BigInt(b.startTimeUnixNano)))
    .map(({ name, spanId }) => {
      const children = toTrees(spans, spanId);
      return children.length > 0 ? { [name]: children } : name;
    });
}

/** Starts a model whose tokens cost one dollar for input and ten for output. */
export async function startPricedModel(...script) {
  const model = await startModelServer(...script);
  model.config.models.providers.mock.models = [{ id: "model", cost: { input: 1e6, output: 1e7 } }];
  return model;
}

/** Starts a host with a `lookup` tool and the channel `chat`, whose queue it drains after `startDrain`. */
export async function startHost({ config = {}, env = {}, database = undefined, deliver = undefined } = {}) {
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const logs = [];
  const logger = { ...silentLogger };
  for (const level of ["info", "warn", "error"])
    logger[level] = (message, fields) => logs.push({ level, message, fields });
  const host = await createHost({ stateDir, env, database, logger });
  onTestFinished(() => host.close());
  const runtime = host.runtime.forPlugin({ id: "chat" });
  const replies = [];
  const sendText = async ({ text }) => void replies.push(text);
  const channelConfig = { listAccountIds: () => ["default"], resolveAccount: () => ({}) };
  host.channels.register({ id: "chat", config: channelConfig, outbound: { sendText } }, logger);
  host.runtime.agent.tools.register(
    { id: "chat" },
    {
      name: "lookup",
      description: "Looks up",
      parameters: { type: "object" },
      execute: () => ({ content: [{ type: "text", text: PRIVATE_TEXT }] }),
    },
  );
  await host.start();

  const startDrain = () =>
    runtime.state.runChannelIngressDrain({
      dispatchClaimedEvent: ({ id, payload }) =>
        runtime.channel.reply.dispatchReplyWithBufferedBlockDispatcher({
          ctx: {
            Body: payload,
            SessionKey: "agent:main:chat:direct:+15550100",
            Provider: "chat",
            OriginatingChannel: "chat",
            OriginatingTo: "+15550100",
            MessageSid: id,
          },
          cfg: runtime.config.current(),
          dispatcherOptions: { deliver: deliver ?? sendText },
        }),
    });
  return { host, runtime, stateDir, logs, replies, startDrain, queue: runtime.state.openChannelIngressQueue() };
}
