import type { AcceptedRun } from "@oc/agent";
import { type ImageBlock, trimToUndefined } from "@oc/core";
import * as v from "valibot";
import type { Connections } from "../connections.ts";
import { defineMethod, type Method } from "../dispatcher.ts";
import { createInvalidRequestError } from "../errors.ts";
import { nonEmptyString, nonNegativeInteger, optionalString } from "../protocol.ts";
import { hasScope, requireScopes } from "../scopes.ts";
import type { GatewayClient } from "../types.ts";
import { relayUnstartedRun } from "./relay.ts";
import type { ChatServices, SessionTargets } from "./session-targets.ts";

const attachment = v.object({ mimeType: optionalString, fileName: optionalString, content: nonEmptyString });

const turnFields = {
  message: v.string(),
  agentId: optionalString,
  thinking: optionalString,
  deliver: v.optional(v.boolean()),
  attachments: v.optional(v.array(attachment)),
};

const agentParams = v.object({
  ...turnFields,
  idempotencyKey: nonEmptyString,
  sessionKey: optionalString,
  extraSystemPrompt: optionalString,
  timeout: v.optional(v.pipe(v.number(), v.minValue(0))),
  label: optionalString,
  provider: optionalString,
  model: optionalString,
});

const sendParams = v.object({
  ...turnFields,
  sessionKey: nonEmptyString,
  idempotencyKey: v.optional(nonEmptyString, () => crypto.randomUUID()),
});

/** Throws for an attachment that is not an image: dropping it would let the model reply without it. */
function toImage({ mimeType, fileName = "An attachment", content }: v.InferOutput<typeof attachment>): ImageBlock {
  const [prefix = "", fromUrl] = /^data:([^;,]+);base64,/.exec(content) ?? [];
  const type = (mimeType ?? fromUrl)?.toLowerCase();
  if (!type?.startsWith("image/"))
    throw createInvalidRequestError(`${fileName} needs a mimeType of image/…: only images can be attached`);
  return { type: "image", mimeType: type, data: content.slice(prefix.length) };
}

/** Creates the methods `agent`, `agent.wait`, `chat.send` and `chat.abort`. */
export function createRunMethods(
  { agent, sessions }: ChatServices,
  targets: SessionTargets,
  connections: Connections,
): Record<string, Method> {
  /** Starts a run. `onAccepted` is called before its first event. */
  function startRun(
    params: v.InferOutput<typeof agentParams>,
    client: GatewayClient,
    onAccepted: (run: AcceptedRun) => void,
  ): Promise<AcceptedRun> {
    const {
      message: prompt,
      idempotencyKey: runId,
      agentId,
      provider,
      model,
      extraSystemPrompt,
      timeout,
      label,
      deliver,
    } = params;
    const { pluginId, connect } = client;
    if (provider || model) requireScopes(connect.scopes, ["operator.admin"]);
    const images = params.attachments?.map(toImage);
    if (!prompt.trim() && !images?.length) throw createInvalidRequestError("The message is empty");

    return targets.change(
      { key: trimToUndefined(params.sessionKey) ?? crypto.randomUUID(), agentId, pluginId },
      async (target) => {
        if (label && !agent.runs.findDuplicate(runId)) {
          await sessions.ensureSessionEntry(target);
          await sessions.patchSessionEntry({ ...target, update: () => ({ label }) });
        }
        let started = false;
        const run = agent.runs.start(
          {
            ...{ ...target, runId, prompt, images, provider, model, extraSystemPrompt },
            thinkLevel: params.thinking,
            timeoutMs: timeout && Math.ceil(timeout * 1000),
            senderIsOwner: hasScope(connect.scopes, "operator.admin"),
            trigger: "user",
            onAgentEvent() {
              started = true;
            },
          },
          { pluginId, deliver, takeSystemEvents: true },
        );
        if (!run.repeated) void run.outcome.then((outcome) => started || relayUnstartedRun(connections, run, outcome));
        onAccepted(run);
        return run;
      },
    );
  }

  return {
    agent: defineMethod("operator.write", agentParams, async (params, { client, respond }) => {
      const { runId, outcome } = await startRun(params, client, ({ runId, sessionKey, acceptedAt }) =>
        respond(true, { runId, sessionKey, status: "accepted", acceptedAt }),
      );
      const { status, result, error = "The run failed" } = await outcome;
      if (status === "ok") respond(true, { runId, status, summary: "completed", result });
      else respond(false, { runId, status, summary: error }, { code: "UNAVAILABLE", message: error });
    }),

    "agent.wait": defineMethod(
      "operator.write",
      v.object({ runId: nonEmptyString, timeoutMs: v.optional(nonNegativeInteger) }),
      async ({ runId, timeoutMs }) => {
        const { status, endedAt, error } = await agent.runs.wait(runId, timeoutMs);
        return { runId, status, endedAt, error };
      },
    ),

    "chat.send": defineMethod("operator.write", sendParams, (params, { client, respond }) =>
      startRun(params, client, ({ runId }) => respond(true, { runId, status: "started" })),
    ),

    "chat.abort": defineMethod(
      "operator.write",
      v.object({ sessionKey: nonEmptyString, runId: optionalString }),
      ({ sessionKey: key, runId }, { client }) =>
        targets.change({ key, pluginId: client.pluginId }, ({ sessionKey }) => {
          const runIds = agent.abort({ sessionKey, runId });
          return { ok: true, aborted: runIds.length > 0, runIds };
        }),
    ),
  };
}
