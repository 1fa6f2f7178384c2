import * as v from "valibot";
import { defineSection, positiveNumber, strings } from "./common.ts";

const provider = defineSection({
  source: v.picklist(["env", "file", "exec"]),
  allowlist: strings,
  path: v.string(),
  mode: v.picklist(["json", "singleValue"]),
  command: v.string(),
  trustedDirs: strings,
  args: strings,
  env: v.record(v.string(), v.string()),
  passEnv: strings,
  timeoutMs: v.pipe(positiveNumber, v.integer()),
});

export const secrets = defineSection({
  providers: v.record(v.string(), provider),
  defaults: defineSection({ env: v.string() }),
});

export type SecretProviderConfig = v.InferOutput<typeof provider>;
export type SecretsConfig = v.InferOutput<typeof secrets>;
