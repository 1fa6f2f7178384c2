import manifest from "../package.json" with { type: "json" };

const ENTRY_SOURCE = `import { definePluginEntry, jsonResult } from "@oc/plugin-sdk";
import * as v from "valibot";

export default definePluginEntry({
  config: v.object({ greeting: v.optional(v.string(), "Hello") }),

  register(api) {
    const visits = api.runtime.state.openKeyedStore<number>({ namespace: "visits", maxEntries: 1000 });

    async function greet(name: string): Promise<string> {
      // \`update\` is atomic. With \`lookup\` and then \`register\`, concurrent calls would read the same count.
      let visit = 0;
      await visits.update(name, (count = 0) => {
        visit = count + 1;
        return visit;
      });
      return \`\${api.pluginConfig.greeting}, \${name}! This is visit \${visit}.\`;
    }

    api.registerCommand({
      name: "greet",
      description: "Greet someone",
      acceptsArgs: true,
      handler: async ({ args }) => ({ text: await greet(args || "world") }),
    });

    api.registerTool({
      name: "greet",
      description: "Greets someone by name, and counts their visits",
      parameters: v.object({ name: v.pipe(v.string(), v.nonEmpty()) }),
      execute: async (_toolCallId, { name }) => jsonResult(await greet(name)),
    });
  },
});
`;

const TEST_SOURCE = `import assert from "node:assert/strict";
import { test } from "node:test";
import { createTestHost } from "@oc/testing";

const plugins = [new URL("..", import.meta.url)];

test("the command counts visits across a restart", async () => {
  await using host = await createTestHost({ plugins });
  await host.channel.send("/greet Ada");
  await host.restart();
  const [reply] = await host.channel.send("/greet Ada");
  assert.equal(reply?.text, "Hello, Ada! This is visit 2.");
});

test("concurrent commands count every visit", async () => {
  await using host = await createTestHost({ plugins });
  const replies = await Promise.all(["a", "b", "c"].map((group) => host.channel.send("/greet Ada", { group })));
  assert.equal(new Set(replies.map(([reply]) => reply?.text)).size, 3);
});

test("the model can call the tool", async () => {
  await using host = await createTestHost({ plugins });
  host.model.reply({ toolCalls: [{ name: "greet", arguments: { name: "Ada" } }] }, "Done.");
  await host.channel.send("Say hello to Ada");
  assert.match(host.model.requests[1]?.text ?? "", /Hello, Ada!/);
});
`;

const buildReadme = (name: string): string => `# ${name}

A plugin for oc. It needs Node 26 or later.

\`\`\`sh
npm install --save-dev /path/to/tarballs/oc-*.tgz   # from "npm run pack -- cli testing" in a clone of oc
npm test
npm run typecheck
npm start     # a chat that reloads the plugin on save: try "/greet Ada"
npm pack      # a tarball for "oc plugins install"
\`\`\`

The host provides the \`@oc\` packages, so keep them out of \`dependencies\`.

The plugin's settings go under \`plugins.entries.${name}.config\` in the host's config.
`;

/** Returns the files of a new plugin by relative path. An object is written as JSON. */
export function buildScaffoldFiles(name: string): Record<string, string | object> {
  const ocVersionRange = `^${manifest.version}`;
  return {
    "package.json": {
      name,
      version: "0.1.0",
      type: "module",
      engines: manifest.engines,
      // An older Node finds no TypeScript tests and reports success. `devEngines` makes npm reject that version.
      devEngines: { runtime: { name: "node", version: manifest.engines.node } },
      files: ["src", "openclaw.plugin.json"],
      openclaw: { extensions: ["./src/index.ts"] },
      scripts: { start: "oc run --chat --watch .", test: "node --test", typecheck: "tsc" },
      dependencies: { valibot: "^1.6.0" },
      // The host provides the SDK at run time, so it is needed only for its types.
      devDependencies: {
        "@oc/cli": ocVersionRange,
        "@oc/openclaw-compat": ocVersionRange,
        "@oc/plugin-sdk": ocVersionRange,
        "@oc/testing": ocVersionRange,
        "@types/node": "^26.0.0",
        typescript: "^7.1.2",
      },
    },
    "openclaw.plugin.json": { id: name, contracts: { tools: ["greet"] }, configSchema: { type: "object" } },
    "tsconfig.json": {
      compilerOptions: {
        target: "esnext",
        module: "nodenext",
        types: ["node", "@oc/openclaw-compat/plugin-sdk"],
        strict: true,
        noEmit: true,
        allowImportingTsExtensions: true,
        verbatimModuleSyntax: true,
        skipLibCheck: true,
      },
      include: ["src", "test"],
    },
    "src/index.ts": ENTRY_SOURCE,
    "test/plugin.test.ts": TEST_SOURCE,
    "README.md": buildReadme(name),
    ".gitignore": "node_modules\n",
  };
}
