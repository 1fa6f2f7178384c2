import type { IncomingMessage, ServerResponse } from "node:http";
import { type PluginScope, type Registration, trimToUndefined } from "@oc/core";
import { createRegistrationError } from "../errors.ts";

/** Receives Node's request, with its body unread, and Node's response. */
export type HttpHandler = (req: IncomingMessage, res: ServerResponse) => unknown;

export interface HttpRoute {
  path: string;
  /** `gateway` needs the shared secret as a bearer token; `plugin` leaves all checking to the handler. */
  auth: "plugin" | "gateway";
  /** Default `exact`. A prefix ends at a `/`. */
  match?: "exact" | "prefix";
  /** Replaces this plugin's own route of the same path and `match`. */
  replaceExisting?: boolean;
  /** Returning `false` passes the request on. */
  handler: HttpHandler;
}

type RouteEntry = Required<Omit<HttpRoute, "replaceExisting">> & { pluginId: string; isHost?: boolean };

/** Routes may be added and removed at any time, whether or not the server is listening. */
export interface HttpRoutes {
  /** Throws `GATEWAY_REGISTRATION_INVALID` for a duplicate route, or one that overlaps another with different `auth`. */
  registerRoute(plugin: PluginScope, route: HttpRoute): Registration;
  /** Adds a route of the host itself. It conflicts with no plugin's route, and one with the same path precedes it. */
  registerHostRoute(route: Pick<HttpRoute, "path" | "auth" | "handler">): void;
  /** Adds a handler for requests that no route handled. It returns `true` if it has handled the request. */
  registerHandler(plugin: PluginScope, handler: HttpHandler): Registration;
  /** The routes for a request's URL: the exact one, then prefixes from the longest. */
  findRoutes(url: string): RouteEntry[];
  listHandlers(): Pick<RouteEntry, "pluginId" | "handler">[];
}

/** Returns the canonical path of `url`: dot segments resolved, no repeated or trailing slash, and no query. */
function normalizePath(url: string): string {
  return new URL(`http://gateway/${url}`).pathname
    .split("/")
    .filter(Boolean)
    .map((part) => `/${part}`)
    .join("");
}

function matchesPath(entry: RouteEntry, path: string): boolean {
  return path === entry.path || (entry.match === "prefix" && path.startsWith(`${entry.path}/`));
}

function toRouteEntry(pluginId: string, route: HttpRoute): RouteEntry {
  const { auth, match = "exact", handler } = route ?? {};
  const path = trimToUndefined(route?.path);
  if (!path || typeof handler !== "function") throw createRegistrationError("An HTTP route needs a path and a handler");
  if (auth !== "plugin" && auth !== "gateway")
    throw createRegistrationError(`The route ${path} needs auth: "plugin" or "gateway"`);
  if (match !== "exact" && match !== "prefix")
    throw createRegistrationError(`The match of ${path} must be "exact" or "prefix"`);
  return { pluginId, path: normalizePath(path), auth, match, handler };
}

export function createHttpRoutes(): HttpRoutes {
  const entries = new Set<RouteEntry>();
  const hostEntries: RouteEntry[] = [];
  const handlers = new Set<Pick<RouteEntry, "pluginId" | "handler">>();

  return {
    registerRoute(plugin, route) {
      const entry = toRouteEntry(plugin.id, route);
      const name = entry.path || "/";
      const overlapping = [...entries].filter(
        (other) => matchesPath(other, entry.path) || matchesPath(entry, other.path),
      );
      const duplicate = overlapping.find((other) => other.path === entry.path && other.match === entry.match);
      if (duplicate && !(route.replaceExisting && duplicate.pluginId === plugin.id)) {
        throw createRegistrationError(`The route ${name} is already registered by the plugin ${duplicate.pluginId}`);
      }
      const conflict = overlapping.find((other) => other !== duplicate && other.auth !== entry.auth);
      if (conflict) {
        throw createRegistrationError(
          `The route ${name} overlaps ${conflict.path || "/"} of ${conflict.pluginId}, whose auth differs`,
        );
      }
      if (duplicate) entries.delete(duplicate);
      entries.add(entry);
      return { names: [name], remove: () => void entries.delete(entry) };
    },

    registerHostRoute: (route) => void hostEntries.push({ ...toRouteEntry("oc", route), isHost: true }),

    registerHandler(plugin, handler) {
      if (typeof handler !== "function") throw createRegistrationError("An HTTP handler must be a function");
      const entry = { pluginId: plugin.id, handler };
      handlers.add(entry);
      return { names: ["*"], remove: () => void handlers.delete(entry) };
    },

    findRoutes(url) {
      const path = normalizePath(url);
      const getSpecificity = ({ path: { length }, match, isHost }: RouteEntry): number =>
        length + (isHost ? -0.5 : Number(match === "exact"));
      return [...entries, ...hostEntries]
        .filter((entry) => matchesPath(entry, path))
        .sort((a, b) => getSpecificity(b) - getSpecificity(a));
    },

    listHandlers: () => [...handlers],
  };
}
