import { editIR } from "./ir.ts";
import { markdownToIR } from "./parse.ts";
import { applyProfile } from "./profile.ts";
import { annotateRoleHeaders } from "./role-headers.ts";

/** A link's URL follows its label, unless `linkStyle` is `label`. Code is unchanged, except for a role header's prefix. */
export function stripMarkdown(
  markdown: string,
  {
    linkStyle = "label-and-url",
    assistantTranscriptRoleHeaders = false,
    assistantTranscriptRolePrefix: prefix = "[written by the assistant] ",
  } = {},
): string {
  const parsed = markdownToIR(markdown, { linkify: false, tableMode: "bullets", horizontalRuleText: "" });
  const ir = applyProfile(parsed, { constructs: { linkLabel: linkStyle === "label" ? "strip" : "fallback" } });
  const headers = (assistantTranscriptRoleHeaders && annotateRoleHeaders({ ...ir, styles: [] }).annotations) || [];
  const edits = headers.map(({ start }) => ({ start, end: start, text: prefix }));
  return editIR(ir, edits).text.trim();
}
