import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { loggingOver } from "@oc/system";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { connectGateway } from "../src/client.ts";

export const TOKEN = "test-token";
export const createDeviceKey = () => generateKeyPairSync("ed25519").privateKey;

export const buildConnectParams = (overrides = {}) => ({
  minProtocol: 4,
  maxProtocol: 4,
  client: { id: "gateway-client", version: "1", platform: "linux", mode: "backend" },
  role: "operator",
  scopes: ["operator.admin"],
  auth: { token: TOKEN },
  ...overrides,
});

/** Opens a socket, waits for the challenge, and records every frame. */
export async function openSocket(url, options = {}) {
  const ws = new WebSocket(url, options);
  onTestFinished(() => ws.terminate());
  const frames = [];
  ws.on("message", (data) => frames.push(JSON.parse(data)));
  const closed = new Promise((resolve) => ws.on("close", (code, reason) => resolve([code, String(reason)])));
  await once(ws, "message");

  async function request(method, params, id = crypto.randomUUID()) {
    ws.send(JSON.stringify({ type: "req", id, method, params }));
    while (!frames.some((frame) => frame.id === id)) await once(ws, "message");
    return frames.find((frame) => frame.id === id);
  }
  return { ws, frames, closed, request, nonce: frames[0].payload.nonce };
}

/** A started host whose gateway listens on a free port. */
export async function startHost({ gateway = {}, config = {}, ...options } = {}) {
  const stateDir = createTempDirectory({
    "openclaw.json": { ...config, gateway: { port: 0, auth: { token: TOKEN }, ...gateway } },
  });
  const host = await createHost({ stateDir, env: {}, logging: loggingOver(silentLogger), ...options });
  onTestFinished(() => host.close());
  await host.start();
  const url = `ws://127.0.0.1:${host.gatewayPort()}`;

  /** Logs in, and records the received events. */
  async function connect(overrides = {}) {
    const events = [];
    const onEvent = (event, payload) => events.push({ event, payload });
    const connection = await connectGateway({
      url,
      auth: { token: TOKEN },
      onEvent,
      clock: options.clock,
      ...overrides,
    });
    onTestFinished(connection.close);
    return { ...connection, events };
  }

  /** Loads a plugin whose `register` is this function, which may use the test's variables. */
  async function load(id, register, loadOptions = {}) {
    const key = `register ${crypto.randomUUID()}`;
    let api: unknown;
    globalThis[key] = (overrides) => {
      api = overrides;
      register?.(api);
    };
    const report = await host.load(writePlugin(id, `export default globalThis[${JSON.stringify(key)}]`), loadOptions);
    delete globalThis[key];
    return { api, report };
  }

  return { host, stateDir, url, http: url.replace("ws", "http"), connect, load, call: host.runtime.gateway.call };
}
