export { connectGateway, type GatewayConnection } from "./client/connect.ts";
