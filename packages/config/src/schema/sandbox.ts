import * as v from "valibot";
import { defineSection, strings } from "./common.ts";

const size = v.union([v.string(), v.number()]);

const sharedKeys = {
  mode: v.picklist(["off", "non-main", "all"]),
  backend: v.string(),
  scope: v.picklist(["session", "agent", "shared"]),
  workspaceAccess: v.picklist(["none", "ro", "rw"]),
  browser: defineSection({ allowHostControl: v.boolean() }),
  docker: defineSection({
    image: v.string(),
    network: v.string(),
    user: v.string(),
    binds: strings,
    memory: size,
    cpus: v.number(),
    pidsLimit: v.number(),
    dangerouslyAllowExternalBindSources: v.boolean(),
    dangerouslyAllowReservedContainerTargets: v.boolean(),
    dangerouslyAllowContainerNamespaceJoin: v.boolean(),
  }),
};

export const agentSandbox = defineSection(sharedKeys);

/** In `agents.defaults`. */
export const sandbox = defineSection({ ...sharedKeys, sessionToolsVisibility: v.picklist(["spawned", "all"]) });
