import type { Agent } from "@oc/agent";
import type { TranscriptApi, TranscriptId } from "@oc/transcript-runtime";

/** Returns `api` with the plugin's `allowConversationAccess` applied to each function that returns stored messages. */
export function restrictTranscriptApi(
  api: TranscriptApi,
  access: Agent["conversationAccess"],
  pluginId: string,
): TranscriptApi {
  function restrictRead<Args extends [TranscriptId, ...unknown[]], Result>(read: (...args: Args) => Promise<Result>) {
    return async (...args: Args): Promise<Result> => {
      if (access.isRestricted(pluginId)) await access.assertTranscriptReadable(pluginId, args[0]);
      return read(...args);
    };
  }

  return {
    ...api,
    readSessionTranscriptEvents: restrictRead(api.readSessionTranscriptEvents),
    readVisibleSessionTranscriptMessageEntries: restrictRead(api.readVisibleSessionTranscriptMessageEntries),
    readSessionTranscriptRawDelta: restrictRead(api.readSessionTranscriptRawDelta),
    readSessionTranscriptVisibleMessageDelta: restrictRead(api.readSessionTranscriptVisibleMessageDelta),
    withSessionTranscriptWriteLock: (scope, run) =>
      api.withSessionTranscriptWriteLock(scope, (locked) =>
        run({ ...locked, readEvents: () => restrictRead((_: TranscriptId) => locked.readEvents())(scope) }),
      ),
  };
}
