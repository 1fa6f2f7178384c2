const MARKER_NAME = /(?:END[\s_]*)?EXTERNAL[\s_]*UNTRUSTED[\s_]*CONTENT/gi;
/** The control tokens of common chat templates, which a self-hosted server may interpret. */
const SPECIAL_TOKEN = /<\|[\w.-]{1,40}\|>|\[\/?INST\]|<<\/?SYS>>|<(?:start|end)_of_turn>/g;

export const sanitizeUntrustedContent = (content: string): string =>
  content.replace(MARKER_NAME, "[marker removed]").replace(SPECIAL_TOKEN, "[token removed]");

/** Encloses `content` in markers with a random id, so that it cannot end the block itself. */
export function wrapUntrustedContent(content: string, source: string): string {
  const id = crypto.randomUUID().replaceAll("-", "").slice(0, 16);
  const text = sanitizeUntrustedContent(content);
  return `<<<EXTERNAL_UNTRUSTED_CONTENT id="${id}">>>\nSource: ${source}\n---\n${text}\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id="${id}">>>`;
}
