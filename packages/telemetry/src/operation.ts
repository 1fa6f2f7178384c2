import type { Operations } from "@oc/core";

export type Kind = keyof Operations;

/** An operation of any kind, as a union that `kind` discriminates. The last three fields are set when it ends. */
export type Operation = {
  [Each in Kind]: {
    kind: Each;
    input: Operations[Each]["input"];
    output?: Operations[Each]["output"];
    /** A code, never a message, which may quote the conversation. */
    errorType?: string;
    durationSeconds?: number;
  };
}[Kind];
