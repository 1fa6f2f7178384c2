import { OcError } from "@oc/core";
import { Command } from "commander";
import { withHost } from "../with-host.ts";

/** Runs a command that a plugin has registered. The plugins are loaded and not started. Throws `COMMAND_UNKNOWN`. */
export function runPluginCommand(name: string, argv: string[], builtIn: string[]): Promise<void> {
  return withHost({}, async (host) => {
    host.runtime.gateway.useRemote();
    await host.loadConfigured();
    const program = new Command("oc").showHelpAfterError();
    await host.cliCommands.addTo(program, name);
    const commandNames = [...builtIn, ...host.cliCommands.names()];
    if (!program.commands.some((command) => [command.name(), ...command.aliases()].includes(name)))
      throw new OcError("COMMAND_UNKNOWN", `unknown command '${name}': the commands are ${commandNames.join(", ")}`);
    await program.parseAsync(argv);
  });
}
