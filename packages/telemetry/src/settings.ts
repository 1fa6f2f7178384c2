import { assertResolved, type Config } from "@oc/config";
import { type Env, findFirstPositive, OcError, trimToUndefined } from "@oc/core";

export type Signal = "traces" | "metrics";

const DEFAULT_ENDPOINT = "http://localhost:4318";
const PROTOCOLS = ["http/protobuf", "http/json"];

/** How one signal is exported with OTLP. */
export interface ExportSettings {
  url: string;
  isJson: boolean;
  /** The `diagnostics.otel` block, which takes precedence over `env`. */
  otel: NonNullable<NonNullable<Config["diagnostics"]>["otel"]>;
  env: Env;
}

export const createSettingsError = (message: string): OcError => new OcError("TELEMETRY_CONFIG_INVALID", message);

/** Returns the value of the variable `name` if it is a positive number. */
export const readPositiveNumber = (env: Env, name: string): number | undefined => findFirstPositive(Number(env[name]));

/** Whether the process has a provider of its own. This key is how all copies of `@opentelemetry/api` share theirs. */
export function hasGlobalProvider(kind: "trace" | "metrics" | "context"): boolean {
  return Boolean(Reflect.get(globalThis, Symbol.for("opentelemetry.js.api.1"))?.[kind]);
}

/**
 * Returns the destination of `signal`: the process's own provider, an OTLP endpoint, or none. Throws
 * `TELEMETRY_CONFIG_INVALID` for an unsupported exporter or protocol, and for an invalid endpoint.
 */
export function resolveDestination(config: Config, env: Env, signal: Signal): ExportSettings | "global" | undefined {
  const { enabled, otel = {} } = config.diagnostics ?? {};
  if ([enabled, otel.enabled, otel[signal]].includes(false)) return undefined;
  if (!otel.enabled && hasGlobalProvider(signal === "traces" ? "trace" : signal)) return "global";

  const readVariable = (name: string): string | undefined => trimToUndefined(env[`OTEL_${name}`]);
  const signalName = signal.toUpperCase();
  const exporter = readVariable(`${signalName}_EXPORTER`);
  if (readVariable("SDK_DISABLED")?.toLowerCase() === "true" || exporter === "none") return undefined;
  if (exporter && exporter !== "otlp")
    throw createSettingsError(`OTEL_${signalName}_EXPORTER is ${exporter}, and must be otlp or none`);
  const signalUrl = readVariable(`EXPORTER_OTLP_${signalName}_ENDPOINT`);
  const baseUrl = readVariable("EXPORTER_OTLP_ENDPOINT");
  if (!(otel.enabled || exporter || signalUrl || baseUrl)) return undefined;

  assertResolved(config, "diagnostics.otel");
  const protocol =
    otel.protocol ?? readVariable(`EXPORTER_OTLP_${signalName}_PROTOCOL`) ?? readVariable("EXPORTER_OTLP_PROTOCOL");
  if (protocol && !PROTOCOLS.includes(protocol))
    throw createSettingsError(`The OTLP protocol is ${protocol}, and must be ${PROTOCOLS.join(" or ")}`);
  const url =
    otel[`${signal}Endpoint`] ??
    signalUrl ??
    `${(otel.endpoint ?? baseUrl ?? DEFAULT_ENDPOINT).replace(/(\/v1\/(traces|metrics))?\/?$/, "")}/v1/${signal}`;
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
    throw createSettingsError("The OTLP endpoint must be an http or https URL");
  return { url, isJson: protocol === "http/json", otel, env };
}
