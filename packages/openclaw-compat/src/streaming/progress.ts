// The preview that lists a turn's tool calls until its reply starts.
import { truncateUtf16Safe } from "../util/strings.ts";
import {
  resolveChannelProgressDraftConfig,
  resolveChannelProgressDraftMaxLineChars,
  resolveChannelStreamingPreviewToolProgress,
  type StreamingEntry,
} from "./settings.ts";

const DEFAULT_LABEL = "Working";
const DEFAULT_MAX_LINES = 8;

type Line = string | { kind: string; text: string; label: string; toolName?: string };
type ProgressEvent = { event?: string; name?: string; title?: string; explanation?: string };

/** A tool's arguments are not shown, because they may contain secrets. */
export function buildChannelProgressDraftLine({
  event = "tool",
  name,
  title,
  explanation,
}: ProgressEvent): Exclude<Line, string> | undefined {
  const label = explanation ?? title ?? name;
  return label ? { kind: event, text: label, label, toolName: name } : undefined;
}

export const buildChannelProgressDraftLineForEntry = (_entry: StreamingEntry, event: ProgressEvent) =>
  buildChannelProgressDraftLine(event);
export const formatChannelProgressDraftLineForEntry = (_entry: StreamingEntry, event: ProgressEvent) =>
  buildChannelProgressDraftLine(event)?.text;
export const isChannelProgressDraftWorkToolName = (name?: string): boolean =>
  Boolean(name) && !/^(message|react|typing)$/i.test(name ?? "");

function getLabel(entry: StreamingEntry): string | undefined {
  const { label = "auto" } = resolveChannelProgressDraftConfig(entry);
  return label === "auto" ? DEFAULT_LABEL : label || undefined;
}

export function formatChannelProgressDraftText({
  entry,
  lines,
  formatLine = String,
}: {
  entry?: StreamingEntry;
  lines: Line[];
  formatLine?(line: string): string;
}): string {
  const maxChars = resolveChannelProgressDraftMaxLineChars(entry);
  const items = lines.map(
    (line) => `• ${formatLine(truncateUtf16Safe(typeof line === "string" ? line : line.text, maxChars))}`,
  );
  return [getLabel(entry), items.join("\n")].filter(Boolean).join("\n\n");
}

export function createChannelProgressWorkCounter({ now = Date.now } = {}) {
  let startedAt = now();
  const counter = {
    toolCalls: 0,
    get elapsedSeconds(): number {
      return Math.max(1, Math.round((now() - startedAt) / 1000));
    },
    noteToolCall: (): void => void counter.toolCalls++,
    noteItem: ({ kind, phase }: { kind?: string; phase?: string }): void =>
      kind === "tool" && phase === "start" ? counter.noteToolCall() : undefined,
    reset(): void {
      counter.toolCalls = 0;
      startedAt = now();
    },
  };
  return counter;
}

interface CompositorParams {
  entry: StreamingEntry;
  mode: string;
  active: boolean;
  formatLine?(line: string): string;
  update?(text: string, options: object): unknown;
}

/** The host emits no plan, patch, command output, commentary or narration events, and shows no reasoning in a preview. */
const UNUSED_EVENT_METHODS = `noteActivity pushApprovalEvent pushCommandOutputEvent pushCommentaryProgress pushItemEvent
  pushNarrationProgress pushPatchEvent pushPlanProgress pushPreambleHeadline pushReasoningProgress`.split(/\s+/);

export function createChannelProgressDraftCompositor({ entry, mode, active, formatLine, update }: CompositorParams) {
  const previewToolProgressEnabled = active && resolveChannelStreamingPreviewToolProgress(entry, true, mode);
  const { maxLines = DEFAULT_MAX_LINES } = resolveChannelProgressDraftConfig(entry);
  let lines: Line[] = [];
  let isClosed = false;
  const getSnapshot = () => ({ lines, label: getLabel(entry) });
  const getText = (): string => (lines.length > 0 ? formatChannelProgressDraftText({ entry, lines, formatLine }) : "");

  async function pushToolProgress(line: Line | undefined): Promise<boolean> {
    if (!line || isClosed || !previewToolProgressEnabled) return false;
    lines = [...lines, line].slice(-maxLines);
    compositor.hasStarted = true;
    compositor.isVisible = (await update?.(getText(), { lines, snapshot: getSnapshot() })) !== false;
    return compositor.isVisible;
  }

  function markClosed(): void {
    isClosed = true;
  }

  function reset(): void {
    lines = [];
    isClosed = false;
  }

  const compositor = {
    ...Object.fromEntries(UNUSED_EVENT_METHODS.map((name) => [name, async () => false])),
    previewToolProgressEnabled,
    commentaryProgressEnabled: false,
    suppressDefaultToolProgressMessages: active,
    hasStarted: false,
    isVisible: false,
    getSnapshot,
    getText,
    pushToolProgress,
    pushToolEvent: async (event: ProgressEvent) =>
      isChannelProgressDraftWorkToolName(event.name) && pushToolProgress(buildChannelProgressDraftLine(event)),
    markFinalReplyStarted: markClosed,
    markFinalReplyDelivered: markClosed,
    cancel: markClosed,
    suppress: markClosed,
    reset,
    /** Returns whether a finished turn's state was discarded. */
    beginNewTurn({ force = false } = {}): boolean {
      const isNewTurn = isClosed || force;
      if (isNewTurn) reset();
      return isNewTurn;
    },
    resetActivity(): void {
      lines = [];
    },
    mergeReasoningProgress: (text = ""): string => text,
    beginAssistantMessage(): void {},
    resetReasoningProgress(): void {},
    async start(): Promise<void> {},
  };
  return compositor;
}
