import type { ServerResponse } from "node:http";

/** Sends an error response unless one has started. Returns `false`, the result of a failed guard. */
export function sendHttpError(res: ServerResponse, statusCode: number, text: string): false {
  if (res.headersSent) return false;
  res.statusCode = statusCode;
  res.end(text);
  return false;
}
