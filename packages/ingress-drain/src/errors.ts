import { OcError } from "@oc/core";

const CAUSES = {
  guillotined: "it stalled, or its claim could not be refreshed",
  superseded: "a later event superseded it",
  reclaimed: "its claim was released or taken over",
};

export type AdoptionLostCode = keyof typeof CAUSES;

/** The rejection of `onAdopted()` for a claim that has ended. The caller must drop the turn. */
export class IngressAdoptionLostError extends OcError<AdoptionLostCode> {
  override name = "IngressAdoptionLostError";

  constructor(code: AdoptionLostCode) {
    super(code, `The ingress event can no longer be adopted: ${CAUSES[code]}. Drop the turn`);
  }
}
