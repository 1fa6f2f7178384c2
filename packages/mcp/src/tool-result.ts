import type { CallToolResult } from "@modelcontextprotocol/client";
import type { TextBlock } from "@oc/core";
import type { McpToolResult } from "./types.ts";

const toTextBlock = (text: string): TextBlock => ({ type: "text", text });

/** A model accepts only text and images, so any other block is described in text. */
function toContentBlock(block: CallToolResult["content"][number]): McpToolResult["content"][number] {
  switch (block.type) {
    case "text":
      return toTextBlock(block.text);
    case "image":
      return { type: "image", data: block.data, mimeType: block.mimeType };
    case "resource_link":
      return toTextBlock(`[${block.name}] ${block.uri}`);
    case "resource":
      return toTextBlock("text" in block.resource ? block.resource.text : `[Binary resource ${block.resource.uri}]`);
    default:
      return toTextBlock(`[Omitted content of type ${block.type}]`);
  }
}

/** `structuredContent` is used only without `content`, which by the protocol repeats it. */
export function toToolResult({ content, structuredContent, isError = false }: CallToolResult): McpToolResult {
  if (content.length > 0) return { content: content.map(toContentBlock), isError };
  return { content: [toTextBlock(JSON.stringify(structuredContent) ?? "[No output]")], isError };
}
