import { compileRedactPattern } from "@oc/core";
import * as v from "valibot";
import { defineSection, positiveNumber } from "./common.ts";

const level = v.picklist(["silent", "fatal", "error", "warn", "info", "debug", "trace"]);

function isValidPattern(pattern: string): boolean {
  try {
    return Boolean(compileRedactPattern(pattern));
  } catch {
    return false;
  }
}

export const logging = defineSection({
  level,
  consoleLevel: level,
  file: v.string(),
  maxFileBytes: positiveNumber,
  redactPatterns: v.array(v.pipe(v.string(), v.check(isValidPattern, "a valid regular expression"))),
});
