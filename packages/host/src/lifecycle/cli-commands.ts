import { type Registration, trimToUndefined } from "@oc/core";
import type { CliContext, CliOptions, CliRegistrar } from "@oc/plugin-sdk";
import { createRegistrationError } from "../errors.ts";

interface RegistrarEntry {
  names: string[];
  addTo(program: CliContext["program"]): unknown;
}

/** The commands that plugins add to `oc`. */
export interface CliCommands {
  register(
    registrar: CliRegistrar,
    options: CliOptions | undefined,
    getContext: () => Omit<CliContext, "program">,
  ): Registration;
  /** Lists the declared top-level command names. */
  names(): string[];
  /** Runs the registrar that declared `name` or, if none did, every registrar that declared no commands. */
  addTo(program: CliContext["program"], name: string): Promise<void>;
}

export function createCliCommands(): CliCommands {
  const entries = new Set<RegistrarEntry>();
  const listNames = (): string[] => [...entries].flatMap(({ names }) => names);

  return {
    register(registrar, options, getContext) {
      if (typeof registrar !== "function") throw createRegistrationError("A CLI registrar must be a function");
      const declared = [...(options?.commands ?? []), ...(options?.descriptors ?? []).map(({ name }) => name)];
      const names = [...new Set(declared.flatMap((name) => trimToUndefined(name) ?? []))];
      const duplicate = names.find((name) => listNames().includes(name));
      if (duplicate) throw createRegistrationError(`The command "${duplicate}" is already registered`);
      const entry: RegistrarEntry = { names, addTo: (program) => registrar({ ...getContext(), program }) };
      entries.add(entry);
      return {
        names,
        remove() {
          entries.delete(entry);
        },
      };
    },

    names: listNames,

    async addTo(program, name) {
      const owner = [...entries].find(({ names }) => names.includes(name));
      for (const entry of owner ? [owner] : [...entries].filter(({ names }) => names.length === 0))
        await entry.addTo(program);
    },
  };
}
