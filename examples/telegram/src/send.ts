import type { PluginRuntime, ReplyPayload } from "@oc/plugin-sdk";
import { type Api, GrammyError, InputFile } from "grammy";
import { formatMarkdown, splitMessages } from "./format.ts";

/** Returns a handler that calls `fallback` if Telegram has rejected a request's content, and rethrows any other error. */
const onBadRequest =
  <Result>(fallback: () => Promise<Result>) =>
  (error: unknown): Promise<Result> =>
    error instanceof GrammyError && error.error_code === 400 ? fallback() : Promise.reject(error);

/** Sends a reply to `to`, which is `<chat id>` or, in a forum, `<chat id>:topic:<thread id>`. */
export async function sendReply(runtime: PluginRuntime, api: Api, to: string, payload: ReplyPayload): Promise<void> {
  const [chatId = "", threadId] = to.split(":topic:");
  const options = { message_thread_id: Number(threadId) || undefined };
  const replyToId = Number(payload.replyToId);
  let reply_parameters = replyToId ? { message_id: replyToId, allow_sending_without_reply: true } : undefined;

  const markdown = runtime.channel.text.convertMarkdownTables(payload.text ?? "", "code");
  for (const { text, entities } of splitMessages(formatMarkdown(markdown))) {
    const plain = { ...options, reply_parameters };
    // Telegram rejects a link whose URL it cannot parse.
    await api
      .sendMessage(chatId, text, { ...plain, entities })
      .catch(onBadRequest(() => api.sendMessage(chatId, text, plain)));
    reply_parameters = undefined;
  }

  for (const source of payload.mediaUrls?.length ? payload.mediaUrls : [payload.mediaUrl ?? []].flat()) {
    if (/^https?:\/\//i.test(source)) {
      // Telegram downloads the URL itself. If it is not a photo, the link is sent.
      await api.sendPhoto(chatId, source, options).catch(onBadRequest(() => api.sendMessage(chatId, source, options)));
    } else {
      const { buffer, fileName, kind } = await runtime.media.loadWebMedia(source);
      const file = new InputFile(buffer, fileName);
      const sendDocument = () => api.sendDocument(chatId, file, options);
      // Telegram rejects a photo whose size or aspect ratio exceeds its limits.
      await (kind === "image"
        ? api.sendPhoto(chatId, file, options).catch(onBadRequest(sendDocument))
        : sendDocument());
    }
  }
}
