import * as v from "valibot";
import { defineSection, positiveNumber } from "./common.ts";

const scalar = v.union([v.string(), v.number(), v.boolean()]);

/** Every other key is a variable, as in `vars`. */
export const env = v.objectWithRest(
  defineSection({
    vars: v.record(v.string(), scalar),
    shellEnv: defineSection({ enabled: v.boolean(), timeoutMs: positiveNumber }),
  }).entries,
  scalar,
);
