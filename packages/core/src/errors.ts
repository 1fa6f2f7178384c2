/** The base class of oc's coded errors. Test `code`, which is stable; messages and class identities are not. */
export class OcError<Code extends string = string> extends Error {
  override name = "OcError";
  readonly code: Code;

  constructor(code: Code, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Returns the string `code` of any thrown value, whether from oc or from Node. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Returns the message of any thrown value, without a stack. */
export function getErrorMessage(error: unknown): string {
  // A failed connection to a name with several addresses is an AggregateError with no message of its own.
  if (error instanceof AggregateError && !error.message) return getErrorMessage(error.errors[0]);
  if (error instanceof Error) return error.message || error.name;
  return typeof error === "string" ? error : process.getBuiltinModule("node:util").inspect(error, { depth: 1 });
}
