// The `ws` client, whose options (headers, agent, payload limit) the global `WebSocket` lacks.
export { WebSocket } from "ws";
