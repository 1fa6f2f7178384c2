import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, repositoryRoot } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { typecheckFiles } from "./typecheck.ts";

const readPage = (page) => readFileSync(join(repositoryRoot, page), "utf8");

/** Returns the output of `tsc` for the pages' `ts` blocks. Each is a file that is padded so that its line numbers are the page's. */
function typecheck(pages: [name: string, text: string][]): string {
  const blocks = pages.flatMap(([name, text]) =>
    [...text.matchAll(/^ *```(?:ts|typescript)\b.*?\n(.*?)^ *```/gms)].map(({ 1: code, index }, position) => [
      `${name}.${position + 1}.mts`,
      "\n".repeat(text.slice(0, index).split("\n").length) + code,
    ]),
  );
  return typecheckFiles(Object.fromEntries(blocks));
}

test("the manual's code typechecks", () => {
  const pages = globSync(["README.md", "docs/**/*.md", "packages/*/README.md"], { cwd: repositoryRoot });
  expect(typecheck(pages.map((page) => [page, readPage(page)]))).toBe("");
});

test("a mistake is reported with its page and line", () => {
  expect(typecheck([["page.md", '# Title\n\n```ts\nconst n: number = "1";\n```\n']])).toContain("page.md.1.mts(4,7)");
});

function listMemberPaths(value, path = []) {
  if (typeof value !== "object") return [path.join(".")];
  return Object.keys(value).flatMap((key) => listMemberPaths(value[key], [...path, key]));
}

test("the reference has a signature for each member of api.runtime, and for no other", () => {
  const runtime = createRuntime({ stateDir: createTempDirectory(), env: {} });
  onTestFinished(runtime.close);
  const api = runtime.forPlugin({ id: "plugin" });
  const documented = globSync("docs/runtime/*.md", { cwd: repositoryRoot })
    .flatMap((page) => Array.from(readPage(page).matchAll(/^\| `([\w.]+)[(<:]/gm), ([, path]) => path))
    .filter((path) => Object.hasOwn(api, path.split(".")[0]));
  expect([...new Set(documented)].toSorted()).toEqual(listMemberPaths(api).toSorted());
});

/** The GitHub anchors of a page's headings. */
const listAnchors = (text) =>
  Array.from(text.matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("each relative link in the manual has a target", () => {
  const pages = globSync(["README.md", "docs/**/*.md", "{packages,examples,tooling}/*/README.md"], {
    cwd: repositoryRoot,
  });
  const brokenLinks = pages.flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(join(repositoryRoot, target))) return `${page}: ${link}`;
      if (!anchor) return [];
      return listAnchors(readPage(target.endsWith(".md") ? target : join(target, "README.md"))).includes(anchor)
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(brokenLinks).toEqual([]);
});
