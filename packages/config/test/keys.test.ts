import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createConfig, describeUnusedKeys, listKnownKeys } from "@oc/config";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";

const reference = readFileSync(new URL("../../../docs/configuration.md", import.meta.url), "utf8");
const keysSection = reference.slice(reference.indexOf("\n## Keys"));

function expandBraces(key) {
  const [match, names] = /\{(.*?)\}/.exec(key) ?? [];
  return match ? names.split(",").flatMap((name) => expandBraces(key.replace(match, name.trim()))) : [key];
}

/** Returns the paths in a row's first cell. `.name` replaces the last segment of the previous key. */
function parseKeyCell(cell) {
  const keys = [];
  for (const [, key] of cell.matchAll(/`(.*?)`/g))
    keys.push(key.startsWith(".") ? keys.at(-1).replace(/\.[^.]*$/, key) : key);
  return keys
    .map((key) => key.replace("<capability>", "{image,audio,video}").replace(/<direct, .*?>/, "{direct,group,thread}"))
    .flatMap(expandBraces)
    .map((key) =>
      key
        .replace(/\[.*?\]/g, ".*")
        .replace(/<.*?>/g, "*")
        .split("."),
    );
}

const rows = keysSection
  .split("\n")
  .filter((line) => line.startsWith("| `"))
  .flatMap((text) => parseKeyCell(text.split("|")[1]).map((path) => ({ path, text })));

test("no key in the reference is reported as having no effect", () => {
  const configs = rows.map(({ path }) => path.reduceRight((value, key) => ({ [key]: value }), 1));
  expect(configs.length).toBeGreaterThan(200);
  expect(configs.flatMap((config) => describeUnusedKeys(config))).toEqual([]);
});

test("every key in the schema is in the reference", () => {
  const knownKeys = listKnownKeys().map((path) => path.join("."));
  const leaves = knownKeys.filter((key) => !knownKeys.some((other) => other.startsWith(`${key}.`)));
  // The reference describes these in prose, or once for several positions.
  const toDocumentedForms = (key) => {
    const inEntry = key.replace(/^agents\.list\./, "agents.entries.").replace(/^messages\.tts/, "tts");
    return [
      inEntry,
      inEntry.replace("agents.entries.*.", "agents.defaults."),
      inEntry.replace("agents.entries.*.", ""),
      key.replace(/^session\.resetByType\.\w+/, "session.reset"),
      key.replace(/^(models|agents)\..*\.params\./, "agents.defaults.params."),
      key.replace("tools.media.models.*", "tools.media.image"),
    ];
  };
  const isDocumented = (key) => {
    const name = new RegExp(`\\b${key.split(".").findLast((segment) => segment !== "*")}\\b`);
    if (/^(secrets|agents\.\w+\.\*\.(id|default)$|gateway\.(customBindHost|nodes\.\w+Commands))/.test(key))
      return name.test(reference);
    return toDocumentedForms(key).some((form) =>
      rows.some(({ path, text }) => {
        const rowKey = path.join(".");
        return `${rowKey}.`.startsWith(`${form}.`) || (form.startsWith(`${rowKey}.`) && name.test(text));
      }),
    );
  };
  expect(leaves.filter((key) => !isDocumented(key))).toEqual([]);
});

test.each([
  [{ tools: { Deny: ["exec"] } }, "tools.Deny", "tools.deny"],
  [{ agents: { defaults: { tools: { deny: ["exec"] } } } }, "agents.defaults.tools.deny", "tools.deny"],
  [{ plugins: { entries: { p: { enabeld: false } } } }, "plugins.entries.p.enabeld", "plugins.entries.p.enabled"],
  [{ bindings: [{ agentID: "a" }] }, "bindings.0.agentID", "bindings.0.agentId"],
  [
    { agents: { defaults: { model: { primry: "a/b" } } } },
    "agents.defaults.model.primry",
    "agents.defaults.model.primary",
  ],
  [{ "tools.deny": ["exec"] }, "tools.deny", "tools.deny"],
  [
    { agents: { entries: { a: { tools: { web: { search: { enabled: false } } } } } } },
    "agents.entries.a.tools.web.search.enabled",
    "tools.web.search.enabled",
  ],
])("names the unused key in %j and the nearest known key", (config, path, nearest) => {
  const [message, ...others] = describeUnusedKeys(config);
  expect(message.split(" ").at(0)).toBe(path);
  expect(message.split(" ").at(-1)).toBe(nearest);
  expect(others).toEqual([]);
});

test("names a key that another one shadows", () => {
  expect(describeUnusedKeys({ agents: { entries: {}, list: [] } })).toEqual([
    "agents.list has no effect, because agents.entries is set",
  ]);
});

test.each([
  [{ session: { scope: "per-sender" } }, []],
  [{ session: { scope: "global" } }, ["session.scope"]],
  [{ models: { providers: { llama: { baseUrl: "local://llama-cpp" } } } }, ["models.providers.llama.baseUrl"]],
])("loads %j, and names the unsupported values %j", (source, expectedPaths) => {
  const stateDir = createTempDirectory({ "openclaw.json": source });
  const config = createConfig({ path: join(stateDir, "openclaw.json"), env: {} });
  expect(describeUnusedKeys(config.current()).map((message) => message.split(" ")[0])).toEqual(expectedPaths);
});

test("does not report the fields of a secret reference", () => {
  const secret = { source: "env", provider: "default", id: "KEY" };
  expect(describeUnusedKeys({ gateway: { auth: { token: secret } }, agents: { defaults: { model: secret } } })).toEqual(
    [],
  );
});

test.each(["", " \r\n\t", "\0\0\0\0", "\ufeff"])("rejects the blank file %j, also as an include", (text) => {
  const directory = createTempDirectory({ "blank.json": text, "main.json": { tools: { $include: "blank.json" } } });
  for (const name of ["blank.json", "main.json"])
    expect(() => createConfig({ path: join(directory, name) })).toThrow(/blank\.json is blank/);
});

test("does not run a secret provider's command outside trustedDirs", () => {
  const providers = { vault: { source: "exec", command: "/bin/echo", trustedDirs: ["/opt/trusted"] } };
  const directory = createTempDirectory({
    "c.json": { secrets: { providers }, storage: { url: { source: "exec", provider: "vault", id: "url" } } },
  });
  expect(createConfig({ path: join(directory, "c.json") }).unresolved("storage.url")).toContain("trustedDirs");
});

test("names a conversation's misspelled tool keys, but not the keys that its plugin owns", () => {
  const groups = {
    a: { tools: { Deny: ["x"] }, Tools: { deny: ["x"] }, toolsBySender: { "*": { deny: [] } }, own: 1 },
  };
  const path = "channels.chat.accounts.work.groups.a";
  expect(describeUnusedKeys({ channels: { chat: { tools: { doc: true }, accounts: { work: { groups } } } } })).toEqual(
    ["tools.Deny", "Tools.deny"].map(
      (key) => `${path}.${key} has no effect: oc does not read it. The nearest known key is ${path}.tools.deny`,
    ),
  );
});

test("rejects an infinite sampling parameter, which a request would contain as null", () => {
  const stateDir = createTempDirectory({
    "openclaw.json": "{ agents: { defaults: { params: { temperature: Infinity } } } }",
  });
  expect(() => createConfig({ path: join(stateDir, "openclaw.json"), env: {} }).current()).toThrow(
    "must be a finite number",
  );
});
