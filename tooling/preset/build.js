// Builds the package in the working directory. Its entry points are the `@oc/source` targets and bins of its manifest.
import { execFileSync } from "node:child_process";
import { copyFileSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "tsup";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const sources = [
  ...Object.values({ ...manifest.exports, ...manifest.imports })
    .flatMap((target) => globSync(target["@oc/source"] ?? []))
    .map((file) => `./${file}`),
  ...Object.values(manifest.bin ?? {}).map((file) => file.replace(/^\.\/dist\/(.*)\.js$/, "./src/$1.ts")),
];
// Dependencies that load too slowly whole, or as their own many files. They stay dependencies for their types.
const inlined = manifest.inlineDependencies ?? [];

// esbuild keeps the comments inside a class, and they are most of an inlined dependency's text.
const withoutDocComments = {
  name: "without-doc-comments",
  setup: ({ onLoad }) =>
    onLoad({ filter: /node_modules.*\.m?js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^[ \t]*\/\*\*\n[\s\S]*?\*\//gm, ""),
    })),
};

await build({
  entry: Object.fromEntries(sources.map((file) => [file.replace(/^\.\/src\/|\.ts$/g, ""), file])),
  format: "esm",
  target: "node26",
  clean: true,
  silent: true,
  config: false,
  removeNodeProtocol: false,
  noExternal: inlined,
  esbuildPlugins: [withoutDocComments],
});
// Importing a built-in module evaluates all its lazy exports, and so loads modules such as streams: 8 ms of start-up.
for (const file of globSync("dist/**/*.js")) {
  const source = readFileSync(file, "utf8").replace(
    /^import (\{[^}]*\}) from ("node:[^"]+");$/gm,
    (_, names, specifier) => `const ${names.replaceAll(" as ", ": ")} = process.getBuiltinModule(${specifier});`,
  );
  writeFileSync(file, source);
}
for (const name of inlined) copyFileSync(globSync(`node_modules/${name}/LICENSE*`)[0], `dist/${name}.LICENSE`);

// tsup's own declaration build does not run on TypeScript 7.
const project = resolve("node_modules/.cache/tsconfig.json");
mkdirSync(resolve("node_modules/.cache"), { recursive: true });
writeFileSync(
  project,
  JSON.stringify({
    extends: join(import.meta.dirname, "tsconfig.base.json"),
    compilerOptions: { emitDeclarationOnly: true, declarationMap: true, rootDir: "../../src", outDir: "../../dist" },
    include: ["../../src"],
  }),
);
execFileSync("tsc", ["--project", project], { stdio: "inherit" });
