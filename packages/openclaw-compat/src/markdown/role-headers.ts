// Finds lines of a reply that look like another speaker's turn in a transcript, so that a channel can mark them.
import type { Annotation, MarkdownIR } from "./ir.ts";

const ROLE = "(?:assistant|developer|system|user)";
const HEADER_FORMS = [
  `${ROLE} ?\\[[^\\]\\n]{1,160}\\](?=[\\s:]|$)`,
  `\\[[^\\]\\n]{4,160}\\] ?${ROLE} ?:`,
  `<${ROLE}(?: [^>\\n]{0,160})?>`,
];
/** `user[12:00]`, `[12:00] user:` or `<user>`, at the start of a line or after its list and quote markers. */
const ROLE_HEADER = new RegExp(`^((?:[ \\t•>]|\\d+\\. )*)(${HEADER_FORMS.join("|")})`, "gim");

/** Returns `ir` with an annotation for each role header outside code. */
export function annotateRoleHeaders(ir: MarkdownIR): MarkdownIR {
  const codeSpans = ir.styles.filter(({ style }) => style.startsWith("code"));
  const annotations = [...ir.text.matchAll(ROLE_HEADER)]
    .map(
      ({ index, 0: match, 1: prefix = "" }): Annotation => ({
        type: "assistant_transcript_role",
        start: index + prefix.length,
        end: index + match.length,
      }),
    )
    .filter(({ start, end }) => !codeSpans.some((code) => code.start < end && start < code.end));
  return annotations.length > 0 ? { ...ir, annotations } : ir;
}
