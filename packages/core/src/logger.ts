export type LogMethod = (message: string, meta?: object) => void;

/** Receives the failures that a service cannot throw. The methods do not depend on `this`. */
export interface Logger {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

const discardLine: LogMethod = () => {};

/** A `Logger` that discards every line. */
export const silentLogger: Logger = { debug: discardLine, info: discardLine, warn: discardLine, error: discardLine };
