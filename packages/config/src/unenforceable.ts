// OpenClaw's restrictions that oc cannot enforce. The part that one concerns must not run while it is set.
import { ConfigError } from "./errors.ts";
import type { Config } from "./schema/root.ts";
import { getValueAt, isContainer, type KeyPath } from "./tree.ts";
import { findUnresolved } from "./unresolved.ts";

type Part = "host" | "gateway" | "provider" | "media" | "sandbox";

interface Rule {
  part: Part;
  /** `*` stands for an id or a list index. */
  pattern: KeyPath;
  isRestrictive(value: unknown): boolean;
}

const CONSEQUENCES: Readonly<Record<Part, string>> = {
  host: "the host does not start and sends no model request",
  gateway: "the gateway does not start",
  provider: "no request is sent to that provider",
  media: "that capability processes no file",
  sandbox: "no sandbox container is prepared",
};

const defineRule = (part: Part, pattern: string, isRestrictive: Rule["isRestrictive"] = () => true): Rule => ({
  part,
  pattern: pattern.split("."),
  isRestrictive,
});

const isProxyEnabled = (proxy: unknown): boolean =>
  Boolean(getValueAt(proxy, "enabled") ?? getValueAt(proxy, "proxyUrl"));
const hasDenyAction = (scope: unknown): boolean => /"(default|action)":"deny"/.test(JSON.stringify(scope));

const RULES: readonly Rule[] = [
  defineRule("host", "proxy", isProxyEnabled),
  defineRule("gateway", "gateway.roles"),
  defineRule("provider", "models.providers.*.request.proxy"),
  defineRule("provider", "models.providers.*.request.tls"),
  defineRule("provider", "models.providers.*.request.allowPrivateNetwork", (value) => value === false),
  defineRule("media", "tools.media.*.scope", hasDenyAction),
  ...["defaults", "entries.*", "list.*"].flatMap((agent) =>
    ["seccompProfile", "apparmorProfile", "ulimits", "memorySwap", "dns"].map((key) =>
      defineRule("sandbox", `agents.${agent}.sandbox.docker.${key}`),
    ),
  ),
];

/** Returns the paths that match `pattern`. Its `*` is replaced with `id`, or else with each key that is set. */
function expandPattern(config: Config, pattern: KeyPath, id: string | undefined): KeyPath[] {
  const index = pattern.indexOf("*");
  if (index < 0) return [pattern];
  const parent = getValueAt(config, ...pattern.slice(0, index));
  return (id === undefined ? Object.keys(isContainer(parent) ? parent : {}) : [id]).map((key) =>
    pattern.with(index, key),
  );
}

function describeViolations(config: Config, { part, pattern, isRestrictive }: Rule, id?: string): string[] {
  return expandPattern(config, pattern, id).flatMap((path) => {
    const value = getValueAt(config, ...path);
    const applies = findUnresolved(config, path) || (value !== undefined && isRestrictive(value));
    return applies ? `oc cannot enforce ${path.join(".")}, so ${CONSEQUENCES[part]}. Remove the key` : [];
  });
}

/** Whether `path` is at or under a key that `listUnenforceable` checks. */
export function isUnenforceableKey(path: KeyPath): boolean {
  return RULES.some(({ pattern }) => pattern.every((key, index) => key === "*" || key === path[index]));
}

/** Returns a message for each restriction in `config` that oc cannot enforce. */
export function listUnenforceable(config: Config): string[] {
  return RULES.flatMap((rule) => describeViolations(config, rule));
}

/** Throws `CONFIG_UNENFORCEABLE` if such a restriction concerns `part`. `id` selects a provider or a capability. */
export function assertEnforceable(config: Config, part: Part, id?: string): void {
  const [message] = RULES.flatMap((rule) => (rule.part === part ? describeViolations(config, rule, id) : []));
  if (message) throw new ConfigError("CONFIG_UNENFORCEABLE", message);
}
