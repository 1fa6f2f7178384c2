import { type Env, isSecretName, type Redactor } from "@oc/core";
import { isContainer } from "./tree.ts";
import { getPlaceholderMessage } from "./unresolved.ts";
import type { View } from "./view.ts";

/** Wider than `isSecretName`, which also decides which fields are hidden: `ANTHROPIC_KEY`, `encryptKey`, `webhookUrl`. */
const SECRET_VALUE_NAME =
  /(?:[-_]key|(?:secret|access|signing|encrypt(?:ion)?|account|subscription)key|webhook_?url|credentials?)s?$|api[-_]?keys$|^OTEL_\w+_HEADERS$/i;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/;

const namesSecretValue = (name: string): boolean => isSecretName(name) || SECRET_VALUE_NAME.test(name);

function registerValues(redactor: Redactor, value: unknown, name: string): void {
  if (typeof value === "string" && !getPlaceholderMessage(value)) {
    redactor.addSecret(namesSecretValue(name) ? value : URL_PASSWORD.exec(value)?.[1]);
  } else if (isContainer(value)) {
    for (const [key, item] of Object.entries(value)) registerValues(redactor, item, Array.isArray(value) ? name : key);
  }
}

/** Teaches `redactor` the credentials in `env`, which providers and plugins read without the config. */
export function registerEnvSecrets(redactor: Redactor, env: Env): void {
  registerValues(redactor, env, "");
}

/** Teaches `redactor` a snapshot's credentials and `logging.redactPatterns`. Previous secrets remain redacted. */
export function registerConfigSecrets(redactor: Redactor, { runtime, substitutions }: View): void {
  registerValues(redactor, runtime, "");
  for (const { kind, value } of substitutions) if (kind === "secret") redactor.addSecret(value);
  for (const { request } of Object.values(runtime.models?.providers ?? {}))
    if (request?.auth?.mode === "header") redactor.addSecret(request.auth.value);
  redactor.setPatterns(runtime.logging?.redactPatterns ?? []);
}
