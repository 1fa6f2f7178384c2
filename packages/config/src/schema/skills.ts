import * as v from "valibot";
import { defineSection, positiveNumber, strings } from "./common.ts";

export const skills = defineSection({
  allowBundled: strings,
  load: defineSection({ extraDirs: strings }),
  limits: defineSection({ maxSkillsPromptChars: v.pipe(v.number(), v.minValue(0)), maxSkillsInPrompt: positiveNumber }),
  entries: v.record(v.string(), defineSection({ enabled: v.boolean(), env: v.record(v.string(), v.string()) })),
});
