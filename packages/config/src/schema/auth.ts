import * as v from "valibot";
import { defineSection, strings } from "./common.ts";

/** The profiles are in the database. `order` lists, by provider, the only profiles to use. */
export const auth = defineSection({ order: v.record(v.string(), strings) });
