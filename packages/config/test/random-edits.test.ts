import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createConfig } from "@oc/config";
import { createTempDirectory } from "@oc/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const SECRET = "s3cret-s3cret";
const SCALARS = ["0x1F", "+.5", "null", "'// no'", '"a,]\\""', "'${KEY}'", "'at ${KEY}'", "'$${KEY}'"];
const isContainer = (value) => typeof value === "object" && value !== null;

/** A document in a random layout. `text` of a node is its own bytes. */
function generateNode(pick, comments, depth = 0) {
  const generateGap = () => {
    const comment = `c${comments.length}.`;
    const chosen = pick(["", "", " ", "\n  ", "\r\n\t", ` // ${comment}\n`, `/* ${comment} */`]);
    if (chosen.includes(comment)) comments.push(comment);
    return chosen;
  };
  const kind = depth === 0 ? "{}" : pick(depth > 2 ? [""] : ["", "{}", "[]"]);
  if (!kind) return { text: pick(SCALARS) };
  const children = Array.from({ length: pick([0, 1, 2, 3, 4]) }, () => generateNode(pick, comments, depth + 1));
  const createKey = (index) =>
    kind === "{}" ? `${pick([`k${index}`, `"k${index}"`, `'k${index}'`])}${generateGap()}:${generateGap()}` : "";
  const members = children.map((child, index) => generateGap() + createKey(index) + child.text + generateGap());
  const text = kind[0] + members.join(",") + (members.length ? pick(["", ","]) : "") + generateGap() + kind[1];
  return { text, children: kind === "{}" ? children : undefined };
}

/** Makes one edit, and returns the path of what it touched. */
function applyRandomEdit(pick, value, path = []) {
  const key = pick([...Object.keys(value), Array.isArray(value) ? String(value.length) : "new key"]);
  if (isContainer(value[key]) && pick([true, true, false])) return applyRandomEdit(pick, value[key], [...path, key]);
  const fresh = structuredClone(pick([1, "*/ \u2028'", SECRET, `x${SECRET}`, [], { a: [SECRET, {}] }]));
  if (Array.isArray(value)) value.splice(Number(key), pick([0, 1, 2]), ...pick([[], [fresh], [true, fresh]]));
  else if (pick([true, false])) value[key] = fresh;
  else delete value[key];
  return [...path, key];
}

function listUntouchedTexts(node, touched) {
  if (touched.length === 0) return [node.text];
  if (touched.some((path) => path.length === 0)) return [];
  const getPathsUnder = (index) => touched.filter(([key]) => key === `k${index}`).map((path) => path.slice(1));
  return node.children?.flatMap((child, index) => listUntouchedTexts(child, getPathsUnder(index))) ?? [];
}

test("random edits keep every comment and untouched value's bytes, and no secret reaches a file", async () => {
  const property = fc.asyncProperty(fc.noBias(fc.gen()), async (draw) => {
    const pick = (choices) => choices[draw(fc.nat, 839) % choices.length];
    const comments = [];
    const document = generateNode(pick, comments);
    const head = "// head\n{ token: '${KEY}', unset: '${UNSET}', doc: ";
    const tail = " } /* tail */";
    const directory = createTempDirectory({ "c.json": head + document.text + tail });
    const options = { path: join(directory, "c.json"), env: { KEY: SECRET } };
    const config = createConfig(options);

    const expected = structuredClone(config.current());
    const touched = Array.from({ length: pick([1, 2, 4]) }, () => applyRandomEdit(pick, expected.doc));
    const writeOptions = { allowConfigSizeDrop: true };
    if (pick([true, false])) await config.replaceConfigFile({ nextConfig: expected, writeOptions });
    else await config.mutateConfigFile({ mutate: (draft) => Object.assign(draft, expected), writeOptions });

    const text = readFileSync(options.path, "utf8");
    expect(createConfig(options).current()).toEqual(expected);
    expect(text.match(/c\d+\./g)?.sort() ?? []).toEqual(comments.sort());
    expect(text.startsWith(head)).toBe(true);
    expect(text.endsWith(tail)).toBe(true);
    let position = 0;
    for (const bytes of listUntouchedTexts(document, touched)) {
      position = text.indexOf(bytes, position);
      expect(position).not.toBe(-1);
    }
    for (const name of readdirSync(directory))
      expect(readFileSync(join(directory, name), "utf8")).not.toContain(SECRET);
  });
  await fc.assert(property, { seed: 5, numRuns: 300, endOnFailure: true });
});
