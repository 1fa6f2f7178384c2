import { parseDuration } from "@oc/core";
import * as v from "valibot";

type Optional<Entries extends v.ObjectEntries> = {
  [Key in keyof Entries]: v.OptionalSchema<Entries[Key], undefined>;
};

/** An object schema whose keys are all optional. Unknown keys are retained. */
export function defineSection<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.LooseObjectSchema<Optional<Entries>, undefined> {
  const optional = Object.entries(entries).map(([key, schema]) => [key, v.optional(schema)]);
  return v.looseObject(Object.fromEntries(optional));
}

export const duration = v.pipe(
  v.union([v.string(), v.number()]),
  v.check((value) => parseDuration(value, "d") !== undefined, 'a duration such as "30m" or "7d"'),
);
export const strings = v.array(v.string());
export const positiveNumber = v.pipe(v.number(), v.gtValue(0));
