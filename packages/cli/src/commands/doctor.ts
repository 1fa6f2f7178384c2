import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { assertResolved, type Config, getDefaultAgentId, listAgents, listUnenforceable } from "@oc/config";
import { errorCode, getErrorMessage, resolveUserPath } from "@oc/core";
import type { Host, LoadReport } from "@oc/host";
import which from "which";
import { divertConsole, formatTable, type OutputOptions, printResult } from "../output.ts";
import { withHost } from "../with-host.ts";
import { checkStorage } from "./doctor-storage.ts";

interface Finding {
  area: "config" | "database" | "plugin" | "model" | "program";
  status: "ok" | "warning" | "failed";
  detail: string;
}

type Outcome = Omit<Finding, "area">;
type Check = [Finding["area"], () => Promise<Outcome | Outcome[]>];

const createOkOutcome = (detail: string): Outcome => ({ status: "ok", detail });
const createWarningOutcome = (detail: string): Outcome => ({ status: "warning", detail });

async function checkConfig({ runtime: { config, gateway, channels } }: Host): Promise<Outcome> {
  const cfg = config.current();
  assertResolved(cfg);
  channels.forPlugin().routing.resolveAgentRoute({ cfg, channel: "any" });
  if (cfg.gateway && cfg.gateway.mode !== "remote") await gateway.checkConfig();
  return createOkOutcome(
    existsSync(config.path) ? config.path : `${config.path} does not exist, so the defaults apply`,
  );
}

async function checkPlugin(host: Host, path: string, loaded: LoadReport[]): Promise<Outcome> {
  try {
    const pluginPath = resolveUserPath(path, process.env, dirname(host.runtime.config.path));
    const report = await host.load(pluginPath);
    loaded.push(report);
    const { id, warnings } = report;
    return warnings.length > 0 ? createWarningOutcome(`${id}: ${warnings.join("; ")}`) : createOkOutcome(id);
  } catch (error) {
    if (errorCode(error) === "PLUGIN_DISABLED") return createOkOutcome(getErrorMessage(error));
    throw error;
  }
}

/** Resolves the credentials of the agent's models without sending a request. */
async function checkModel({ runtime: { config, llm } }: Host, agentId: string, loaded: LoadReport[]): Promise<Outcome> {
  const choice = { config: config.current(), agentId };
  if (!(await llm.hasModel(choice)))
    return createWarningOutcome(`${agentId} has no model: see oc auth add, or set agents.defaults.model`);
  const candidates = await llm.resolveModels(choice);
  // A harness or a CLI backend manages its own credentials.
  const backendIds = loaded.flatMap(({ registered }) => [...registered.harnesses, ...registered.cliBackends]);
  for (const candidate of candidates)
    if (!backendIds.includes(candidate.agentRuntime ?? candidate.provider)) await llm.check(candidate);
  return createOkOutcome(`${agentId}: ${candidates.map(({ provider, model }) => `${provider}/${model}`).join(", ")}`);
}

async function checkExecutable(command: string): Promise<Outcome> {
  const path = await which(command.startsWith("~") ? resolveUserPath(command, process.env) : command, {
    nothrow: true,
  });
  return path ? createOkOutcome(path) : { status: "failed", detail: `${command} is not installed, or not on the PATH` };
}

/** Returns the commands of the enabled stdio servers, except those that are looked up on a server's own `env.PATH`. */
function listMcpCommands(config: Config): string[] {
  return Object.values(config.mcp?.servers ?? {}).flatMap(({ enabled, command, cwd, env }) => {
    if (enabled === false || !command) return [];
    if (command.includes("/")) return resolveUserPath(command, process.env, cwd && resolveUserPath(cwd, process.env));
    return env?.PATH === undefined ? command : [];
  });
}

function listRequiredExecutables(config: Config): string[] {
  const sandboxed = [config.agents?.defaults, ...listAgents(config)].some(
    (agent) => (agent?.sandbox?.mode ?? "off") !== "off",
  );
  const commandSettings = [
    ...Object.values(config.models?.providers ?? {}).map(({ localService }) => localService),
    ...Object.values(config.secrets?.providers ?? {}),
    ...(config.tools?.media?.models ?? []),
    sandboxed ? { command: "docker" } : undefined,
  ];
  return [...new Set([...commandSettings.flatMap((settings) => settings?.command ?? []), ...listMcpCommands(config)])];
}

/** A generator, so that each check runs before the next is created and later checks see the loaded plugins. */
function* listChecks(host: Host): Generator<Check> {
  const config = host.runtime.config.current();
  const loaded: LoadReport[] = [];
  const unenforceable = listUnenforceable(config);
  yield ["config", () => checkConfig(host)];
  yield ["database", () => checkStorage(host.runtime)];
  for (const path of config.plugins?.load?.paths ?? []) yield ["plugin", () => checkPlugin(host, path, loaded)];
  for (const detail of host.listConfigWarnings())
    yield ["config", async () => ({ status: unenforceable.includes(detail) ? "failed" : "warning", detail })];
  for (const agentId of new Set([getDefaultAgentId(config), ...listAgents(config).map(({ id }) => id)]))
    yield ["model", () => checkModel(host, agentId, loaded)];
  for (const command of listRequiredExecutables(config)) yield ["program", () => checkExecutable(command)];
}

export async function runDoctor(options: OutputOptions): Promise<void> {
  divertConsole();
  const findings: Finding[] = [];
  const createFailedOutcome = (error: unknown): Outcome => ({ status: "failed", detail: getErrorMessage(error) });
  await withHost({}, async (host) => {
    for (const [area, check] of listChecks(host))
      for (const outcome of [await check().catch(createFailedOutcome)].flat()) findings.push({ area, ...outcome });
  }).catch((error: unknown) => findings.push({ area: "config", ...createFailedOutcome(error) }));

  const rows = findings.map(({ area, status, detail }) => [area, status, detail]);
  printResult(findings, options, () => formatTable(["CHECK", "STATUS", "DETAIL"], rows, ""));
  if (findings.some(({ status }) => status === "failed")) process.exitCode = 1;
}
