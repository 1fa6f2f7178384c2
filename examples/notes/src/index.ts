import { definePluginEntry, jsonResult } from "@oc/plugin-sdk";

export default definePluginEntry({
  register(api) {
    // With `reject-new`, a full store rejects a new note. The default policy would silently evict the oldest.
    const notes = api.runtime.state.openKeyedStore<string>({
      namespace: "notes",
      maxEntries: Number(api.pluginConfig.maxNotes),
      overflowPolicy: "reject-new",
    });
    const addNote = (text: string) => notes.register(crypto.randomUUID(), text);
    const listNotes = async () => (await notes.entries()).map(({ value }) => value);

    api.registerCommand({
      name: "note",
      description: "Save a note",
      acceptsArgs: true,
      async handler({ args }) {
        if (!args) return { text: "Usage: /note <text>" };
        await addNote(args);
        return { text: `Saved: ${args}` };
      },
    });

    api.registerCommand({
      name: "notes",
      description: "List the notes",
      async handler() {
        const lines = (await listNotes()).map((text, index) => `${index + 1}. ${text}`);
        return { text: lines.join("\n") || "No notes yet. Save one with /note <text>" };
      },
    });

    api.registerCommand({
      name: "remind",
      description: "Set a reminder",
      acceptsArgs: true,
      async handler({ args = "", sessionKey = "" }) {
        const [, minutes, text] = /^(\d+)m?\s+(.+)$/s.exec(args) ?? [];
        if (!text) return { text: "Usage: /remind <minutes> <text>" };
        // The job is stored, so it survives a restart. Its turn's reply goes to the session's last chat.
        const job = await api.session.workflow.scheduleSessionTurn({
          sessionKey,
          delayMs: Number(minutes) * 60_000,
          message: `Remind the user: ${text}`,
        });
        return { text: job ? `I will remind you in ${minutes} min.` : "The reminder could not be set." };
      },
    });

    api.registerTool<{ add?: string }>({
      name: "notes",
      description: "Lists the user's notes. Pass `add` to save a new one first.",
      parameters: { type: "object", properties: { add: { type: "string", description: "The text of a new note" } } },
      async execute(_, args) {
        if (args.add) await addNote(args.add);
        return jsonResult({ notes: await listNotes() });
      },
    });
  },
});
