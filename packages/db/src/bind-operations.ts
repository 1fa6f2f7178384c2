import type { Sync } from "@oc/core";
import type { Database } from "./database.ts";
import type { Operation } from "./operation.ts";

type Operations<Subject> = Record<string, (subject: Subject, ...args: never[]) => Operation<unknown>>;

type Methods<Definitions> = {
  [Name in keyof Definitions]: Definitions[Name] extends (...args: infer Args) => Operation<infer Result>
    ? (...args: Args) => Promise<Result>
    : never;
};

/** An async method for each operation, and its synchronous form under `sync`. */
export type BoundOperations<Definitions> = Methods<Definitions> & { sync: Sync<Methods<Definitions>> };

/**
 * Creates a SQL adapter with one method for each of `operations`. `getLane` maps a method's first argument to the
 * `lane` that orders its calls.
 */
export function bindOperations<Subject, Definitions extends Operations<Subject>>(
  db: Database,
  getLane: (subject: Subject) => string | undefined,
  operations: Definitions,
): BoundOperations<Definitions> {
  const bindAll = (run: (operation: Operation<unknown>, lane: string | undefined) => unknown): object =>
    Object.fromEntries(
      Object.entries(operations).map(([name, createOperation]) => [
        name,
        (subject: Subject, ...args: never[]) => run(createOperation(subject, ...args), getLane(subject)),
      ]),
    );
  return {
    ...bindAll((operation, lane) => db.run(operation, lane)),
    sync: bindAll((operation, lane) => db.runSync(operation, lane)),
  } as BoundOperations<Definitions>;
}
