import type { TableMode } from "@oc/channel-text";

export interface ParseOptions {
  /** Whether bare URLs become links. Default `true`. */
  linkify?: boolean;
  /** Whether `<https://…>` becomes a link. Default `true`. */
  autolink?: boolean;
  /** Whether lines that look like a transcript's role headers are listed in `annotations`. */
  assistantTranscriptRoleHeaders?: boolean;
  /** Whether `obj.__class__` and `__init__()` retain their underscores. */
  preserveDunderIdentifiers?: boolean;
  enableSpoilers?: boolean;
  enableHtmlUnderline?: boolean;
  enableTaskLists?: boolean;
  /** Default `none`. */
  headingStyle?: "none" | "bold" | "rich";
  blockquotePrefix?: string;
  /** Default `off`. With `block`, tables are omitted from the text and returned separately. */
  tableMode?: TableMode;
  /** Whether blocks on adjacent source lines are separated by one line break, not by a blank line. */
  preserveSourceBlockSpacing?: boolean;
  horizontalRuleText?: string;
}
