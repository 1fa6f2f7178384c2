import { lazy } from "@oc/core";
import type { Gateway, GatewayDeps } from "@oc/gateway";
import { createLazyObject, createLazyService, loadModule } from "./lazy-service.ts";

/**
 * Returns a gateway that is created when it is started, called or given a plugin's registration. `onCreate` adds the
 * runtime's own methods before any plugin's.
 */
export function createLazyGateway(deps: GatewayDeps, onCreate: (gateway: Gateway) => void): Gateway {
  const hostRoutes: Parameters<Gateway["registerHostRoute"]>[0][] = [];

  function createGateway(): Gateway {
    const gateway = loadModule("@oc/gateway").createGateway(deps);
    onCreate(gateway);
    for (const route of hostRoutes) gateway.registerHostRoute(route);
    return gateway;
  }

  return createLazyService(createGateway, (peek, load) => ({
    port: () => peek()?.port(),
    broadcast: (...args) => peek()?.broadcast(...args),
    eventsFor: (scope) => peek()?.eventsFor(scope),
    registerHostRoute: (route) => (peek() ? load().registerHostRoute(route) : void hostRoutes.push(route)),
    forPlugin(scope) {
      const getView = lazy(() => load().forPlugin(scope));
      return { gateway: createLazyObject(() => getView().gateway), nodes: createLazyObject(() => getView().nodes) };
    },
  }));
}
