import { createList, createText, MIB, SESSION_KEY, startHost, writeFile } from "../boundary-host.ts";

const code = "CRON_INVALID_INPUT";
const createJob = (fields?) => ({
  name: "job",
  schedule: { kind: "every", everyMs: 3_600_000 },
  payload: { kind: "agentTurn", message: "Report" },
  ...fields,
});
const createOneShot = (timeMs) => ({ schedule: { kind: "at", at: new Date(timeMs).toJSON() } });

const defineJobBoundary = (limit, createFields) => ({
  limit,
  code,
  async attempt(size, directory) {
    await using kit = await startHost(directory);
    const { id } = await kit.callGateway(
      "cron.add",
      createJob({ enabled: false, ...createFields(size, kit.clock.now()) }),
    );
    return (await kit.callGateway("cron.get", { id })).id === id;
  },
});

async function injectTexts(directory, texts) {
  await using kit = await startHost(directory);
  await kit.runTurn();
  const results = [];
  for (const text of texts)
    results.push(await kit.api.session.workflow.enqueueNextTurnInjection({ sessionKey: SESSION_KEY, text }));
  const request = await kit.runTurn();
  return results.every(({ enqueued }) => enqueued) && request.text.includes(texts.at(-1));
}

async function sendFiles(directory, count, bytes) {
  await using kit = await startHost(directory);
  await kit.runTurn();
  const files = createList(count, (index) => ({ path: writeFile(directory, `${index}.bin`, Buffer.alloc(bytes)) }));
  return (await kit.api.session.workflow.sendSessionAttachment({ sessionKey: SESSION_KEY, files })).ok;
}

export default {
  "job name": defineJobBoundary(4096, (size) => ({ name: createText(size) })),
  "job session key": defineJobBoundary(4096, (size) => ({ sessionKey: createText(size) })),
  "job message": defineJobBoundary(MIB, (size) => ({ payload: { kind: "agentTurn", message: createText(size) } })),
  "job event": defineJobBoundary(MIB, (size) => ({ payload: { kind: "systemEvent", text: createText(size) } })),
  "job time, ms past": defineJobBoundary(60_000, (size, now) => createOneShot(now - size)),
  "job time, ms ahead": defineJobBoundary(10 * 365.25 * 86_400_000, (size, now) => createOneShot(now + size)),
  "jobs in a page": {
    limit: 200,
    async attempt(size, directory) {
      await using kit = await startHost(directory);
      await Promise.all(createList(size, () => kit.callGateway("cron.add", createJob())));
      return !(await kit.callGateway("cron.list", { limit: size })).hasMore;
    },
  },
  "injection text": { limit: 32_768, attempt: (size, directory) => injectTexts(directory, [createText(size)]) },
  "pending injections": {
    limit: 32,
    attempt: (size, directory) =>
      injectTexts(
        directory,
        createList(size, (index) => `Note ${index}`),
      ),
  },
  "attachment count": { limit: 10, attempt: (size, directory) => sendFiles(directory, size, 1) },
  "attachment size": { limit: 25 * MIB, attempt: (size, directory) => sendFiles(directory, 1, size) },
};
