import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { WIRE_FORMATS } from "./formats.ts";
import { findCommonViolation } from "./rules.ts";
import type { Body, VendorReply, VendorRequest, WireFormat } from "./types.ts";

export type VendorId = keyof typeof WIRE_FORMATS;
export const VENDOR_IDS = Object.keys(WIRE_FORMATS) as VendorId[];

export interface VendorError {
  status: number;
  message?: string;
  headers?: Record<string, string>;
}

/** A reply, an HTTP error, a connection reset, a stream without its last frame, or a function that writes the response. */
export type VendorAction =
  VendorReply | VendorError | { fault: "reset" | "cut" } | ((response: ServerResponse, format: WireFormat) => unknown);

export interface ReceivedRequest extends VendorRequest {
  vendor: VendorId;
  body: Body;
  /** The total length of the messages' texts. */
  textLength: number;
}

export interface StrictVendors {
  /** The value of `models.providers`, with one provider for each of `VENDOR_IDS`. */
  providers: Record<VendorId, { baseUrl: string; api: string; apiKey: string }>;
  requests: ReceivedRequest[];
  /** The rule that each invalid request violated. Such a request gets status 400. */
  violations: string[];
}

function performAction(action: VendorAction, response: ServerResponse, format: WireFormat, body: Body): unknown {
  if (typeof action === "function") return action(response, format);
  if ("status" in action) {
    const { status, message = "Try again", headers } = action;
    return response.writeHead(status, headers).end(JSON.stringify(format.formatError(status, message)));
  }
  if ("fault" in action && action.fault === "reset") return response.socket?.resetAndDestroy();
  const frames =
    "fault" in action ? format.formatReply({ text: "Half" }, body).slice(0, -1) : format.formatReply(action, body);
  return response.writeHead(200, { "content-type": "text/event-stream" }).end(frames.join(""));
}

/**
 * Starts a loopback server that speaks every wire format and enforces each vendor's documented rules. `respond` decides
 * the response to each valid request. The server stops when the test ends.
 */
export async function startStrictVendors(respond: (request: ReceivedRequest) => VendorAction): Promise<StrictVendors> {
  const requests: ReceivedRequest[] = [];
  const violations: string[] = [];
  const server = createServer(async (incoming, response) => {
    const vendor = incoming.url?.split("/")[1] as VendorId;
    const format = WIRE_FORMATS[vendor];
    const json = await readText(incoming);
    const body = JSON.parse(json);
    const parsed = format.parse(body);
    const textLength = parsed.messages.reduce((total, { text }) => total + text.length, 0);
    const request = { ...parsed, vendor, body, textLength };
    requests.push(request);
    const violation = findCommonViolation(json, request) ?? format.findViolation?.(body, request);
    if (violation) violations.push(`${vendor}: ${violation}`);
    performAction(violation ? { status: 400, message: violation } : respond(request), response, format, body);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const entries = VENDOR_IDS.map((id) => [
    id,
    { baseUrl: `${origin}/${id}/v1`, api: WIRE_FORMATS[id].api, apiKey: "strict-key" },
  ]);
  return { providers: Object.fromEntries(entries), requests, violations };
}
