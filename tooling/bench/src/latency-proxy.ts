import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** It runs in a thread of its own, so that a busy client does not add to the delay. */
const PROXY_SOURCE = `
  const { parentPort, workerData: { host, port, delayMs } } = require("node:worker_threads");
  const { connect, createServer } = require("node:net");
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host, port, noDelay: true });
    client.on("error", () => upstream.destroy()).pipe(upstream);
    upstream.on("error", () => client.destroy()).on("end", () => setTimeout(() => client.end(), delayMs));
    upstream.on("data", (chunk) => (delayMs ? setTimeout(() => client.write(chunk), delayMs) : client.write(chunk)));
  });
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));
`;

/** Returns the URL of this run's database behind a proxy that adds `delayMs` to each round trip. */
export async function startLatencyProxy(delayMs: number): Promise<string> {
  const url = new URL(process.env.OC_DATABASE_URL as string);
  const workerData = { host: url.hostname, port: Number(url.port || 5432), delayMs };
  const worker = new Worker(PROXY_SOURCE, { eval: true, workerData, execArgv: [] });
  const [port] = await once(worker, "message");
  worker.unref();
  url.host = `127.0.0.1:${port}`;
  return url.href;
}
