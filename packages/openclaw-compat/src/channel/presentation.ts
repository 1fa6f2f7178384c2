// Portable rich messages: text, buttons, menus, tables and charts, and their plain-text fallback.
import { isRecord, type MaybePromise, trimToUndefined } from "@oc/core";

type Action = { type: string; command?: string; value?: string; url?: string };
type Control = {
  label: string;
  action?: Action;
  value?: string;
  url?: string;
  webApp?: { url: string };
  web_app?: { url: string };
};

interface Block {
  type: string;
  text?: string;
  buttons?: Control[];
  options?: Control[];
  title?: string;
  caption?: string;
  headers?: string[];
  rows?: unknown[][];
  categories?: string[];
  series?: { name: string; values: number[] }[];
  segments?: { label: string; value: number }[];
}

interface Presentation {
  title?: string;
  blocks: Block[];
}

/** What the channel can render. `limits` is not applied: each channel's renderer enforces its own. */
type Capabilities = Partial<
  Record<"supported" | "buttons" | "selects" | "context" | "divider" | "charts" | "tables", boolean>
>;

const CAPABILITIES_BY_TYPE: Record<string, keyof Capabilities> = {
  buttons: "buttons",
  select: "selects",
  context: "context",
  divider: "divider",
  chart: "charts",
  table: "tables",
};

export const isMessagePresentationInteractiveBlock = ({ type }: Block): boolean =>
  type === "buttons" || type === "select";

/** Drops the blocks of unknown types and those without content. Returns `undefined` if nothing remains. */
export function normalizeMessagePresentation(input: unknown): Presentation | undefined {
  if (!isRecord(input)) return undefined;
  const isValid = (block: Block): boolean =>
    block?.type === "divider" ||
    (isRecord(block) &&
      (block.type === "text" || Object.hasOwn(CAPABILITIES_BY_TYPE, block.type)) &&
      renderBlockText(block) !== "");
  const blocks: Block[] = Array.isArray(input.blocks) ? input.blocks.filter(isValid) : [];
  const title = trimToUndefined(input.title);
  return title || blocks.length > 0 ? { ...input, title, blocks } : undefined;
}

export {
  normalizeMessagePresentation as legacyInteractiveReplyToPresentation,
  normalizeMessagePresentation as normalizeInteractiveReply,
  normalizeMessagePresentation as normalizeLegacyInteractiveReply,
};

export function resolveMessagePresentationButtonAction({
  action,
  url,
  value,
  webApp,
  web_app,
}: Omit<Control, "label">): Action | undefined {
  const app = webApp ?? web_app;
  if (action || url) return action ?? { type: "url", url };
  return app ? { type: "web-app", url: app.url } : value ? { type: "callback", value } : undefined;
}

export { resolveMessagePresentationButtonAction as resolveMessagePresentationOptionAction };

export const resolveMessagePresentationActionValue = (action?: Action): string | undefined =>
  action?.command ?? action?.value;
export const resolveMessagePresentationControlValue = ({ action, value }: Control) =>
  action ? resolveMessagePresentationActionValue(action) : value;

export function renderMessagePresentationTableFallbackText({ caption, headers = [], rows = [] }: Block): string {
  return [caption, ...rows.map((row) => `- ${row.map((cell, index) => `${headers[index]}: ${cell}`).join("; ")}`)]
    .join("\n")
    .trim();
}

export function renderMessagePresentationChartFallbackText({
  title,
  segments = [],
  series = [],
  categories = [],
}: Block): string {
  const seriesLines = series.map(
    ({ name, values }) => `- ${name}: ${values.map((value, index) => `${categories[index]}: ${value}`).join("; ")}`,
  );
  return [title, ...segments.map(({ label, value }) => `- ${label}: ${value}`), ...seriesLines].join("\n").trim();
}

function renderBlockText(block: Block): string {
  if (block.type === "table") return renderMessagePresentationTableFallbackText(block);
  if (block.type === "chart") return renderMessagePresentationChartFallbackText(block);
  const renderControl = (control: Control): string => {
    const { url, command } = resolveMessagePresentationButtonAction(control) ?? {};
    return `- ${[control.label, url ?? command].filter(Boolean).join(": ")}`;
  };
  return trimToUndefined(block.text) ?? (block.buttons ?? block.options ?? []).map(renderControl).join("\n");
}

export function renderMessagePresentationFallbackText(params: {
  presentation?: Presentation;
  text?: string | null;
  emptyFallback?: string | null;
}): string {
  const { title, blocks = [] } = params.presentation ?? {};
  return (
    [params.text?.trim(), title, ...blocks.map(renderBlockText)].filter(Boolean).join("\n\n") ||
    (params.emptyFallback ?? "")
  );
}

export function resolveLegacyInteractiveTextFallback({
  text,
  interactive,
}: {
  text?: string;
  interactive?: Presentation;
}): string | undefined {
  return text?.trim() ? text : interactive?.blocks.flatMap((block) => block.text ?? []).join("\n\n") || text;
}

/** Converts the blocks that the channel cannot render to text. */
export function adaptMessagePresentationForChannel({
  presentation,
  capabilities = {},
}: {
  presentation: Presentation;
  capabilities?: Capabilities;
}): Presentation {
  function adaptBlock(block: Block): Block[] {
    const capability = CAPABILITIES_BY_TYPE[block.type];
    const isSupported =
      !capability || (capabilities[capability] ?? (capability !== "charts" && capability !== "tables"));
    return isSupported ? [block] : block.type === "divider" ? [] : [{ type: "text", text: renderBlockText(block) }];
  }
  return { ...presentation, blocks: presentation.blocks.flatMap(adaptBlock) };
}

type RichPayload = { text?: string; presentation?: unknown };

/** Replaces the payload's `presentation` with the channel's rendering of it, or else with text. */
export async function renderPresentationForDelivery(
  handler: {
    presentationCapabilities?: Capabilities;
    renderPresentation?(payload: RichPayload, source: Presentation): MaybePromise<RichPayload | null>;
  },
  payload: RichPayload,
): Promise<RichPayload> {
  const presentation = normalizeMessagePresentation(payload.presentation);
  if (!presentation) return payload;
  const adapted = adaptMessagePresentationForChannel({ presentation, capabilities: handler.presentationCapabilities });
  const rendered = await handler.renderPresentation?.({ ...payload, presentation: adapted }, presentation);
  const { presentation: _, ...result } = rendered ?? {
    ...payload,
    text: renderMessagePresentationFallbackText({ ...payload, presentation }),
  };
  return result;
}
