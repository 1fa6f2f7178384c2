// The Markdown constructs that a platform can display, and the removal of the others.
import { editIR, type MarkdownIR, type Range } from "./ir.ts";

/** `fallback` keeps a plain-text form, such as a link's URL. `strip` keeps only the text. */
type Support = "native" | "fallback" | "strip";

export interface Profile {
  constructs: Record<string, Support>;
}

const CONSTRUCTS = `bold italic underline strikethrough spoiler codeInline codeBlock codeLanguage linkLabel heading
  bulletList orderedList taskList table blockquote image mention`.split(/\s+/);
const CONSTRUCTS_BY_STYLE: Record<string, string> = { code: "codeInline", code_block: "codeBlock" };

export const FormatCapabilityProfile = {
  /** Constructs that `profile` omits are `native`. */
  define: (profile: Partial<Profile>): Profile => ({
    ...profile,
    constructs: { ...Object.fromEntries(CONSTRUCTS.map((name) => [name, "native" as const])), ...profile.constructs },
  }),
};

export function applyProfile(ir: MarkdownIR, profile: Profile | undefined): MarkdownIR {
  if (!profile) return ir;
  const { heading, bold, codeLanguage, linkLabel, taskList, ...constructs } = profile.constructs;
  const styles = ir.styles.flatMap(({ language, ...span }) => {
    if (span.style.startsWith("heading") && heading !== "native")
      return heading === "fallback" && bold === "native" ? { ...span, style: "bold" } : [];
    const support = profile.constructs[CONSTRUCTS_BY_STYLE[span.style] ?? span.style] ?? "native";
    return support === "native" ? { ...span, ...(language && codeLanguage === "native" && { language }) } : [];
  });
  const toDeletion = (range: Range | false | undefined) => (range ? [{ ...range, text: "" }] : []);
  const markerEdits = (ir.listItems ?? []).flatMap(({ kind, task, listMarker, taskMarker }) => [
    ...toDeletion(
      (constructs[`${kind}List`] === "strip" || (task && taskList === "fallback" && kind === "bullet")) && listMarker,
    ),
    ...toDeletion(taskList === "strip" && taskMarker),
  ]);
  const linkEdits = (linkLabel === "fallback" ? ir.links : [])
    .filter(({ start, end, href, origin }) => !origin && href.replace(/^mailto:/, "") !== ir.text.slice(start, end))
    .map(({ end, href }) => ({ start: end, end, text: ` (${href})` }));
  return editIR({ ...ir, styles, links: linkLabel === "native" ? ir.links : [] }, [...markerEdits, ...linkEdits]);
}
