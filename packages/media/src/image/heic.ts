import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

export interface Pixels {
  width: number;
  height: number;
  /** RGBA. */
  data: Uint8ClampedArray;
}

const DECODER = `
const { parentPort, workerData: { library, buffer, page } } = require("node:worker_threads");
require(library).all({ buffer })
  .then((images) => images[page].decode())
  .then((pixels) => parentPort.postMessage(pixels, [pixels.data.buffer]));`;

/**
 * sharp's prebuilt binaries have no HEVC codec. This decoder is synchronous WebAssembly whose memory never shrinks, so
 * it runs in a thread that ends with the call.
 */
export async function decodeHeic(buffer: Uint8Array, page: number): Promise<Pixels> {
  const library = fileURLToPath(import.meta.resolve("heic-decode"));
  // The decoder prints its warnings to the console.
  const quiet = { stdout: true, stderr: true };
  const worker = new Worker(DECODER, {
    eval: true,
    execArgv: [],
    env: {},
    workerData: { library, buffer, page },
    ...quiet,
  });
  const ended = once(worker, "exit").then(() => Promise.reject(new Error("The HEIC decoder returned no image")));
  try {
    const [pixels] = await Promise.race([once(worker, "message"), ended]);
    return pixels;
  } finally {
    await worker.terminate();
  }
}
