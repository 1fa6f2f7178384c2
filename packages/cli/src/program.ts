import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addOperatorCommands } from "./operator-commands.ts";
import { printError } from "./output.ts";

/** Runs one `oc` command line. Each command's module is imported on demand, to minimize start-up time. */
export async function runProgram(argv: string[]): Promise<void> {
  const program = new Command("oc").description("Runs OpenClaw plugins").version(manifest.version).showHelpAfterError();

  program
    .command("run")
    .description("start the host with the configured plugins and those given, until Ctrl-C")
    .argument("[plugins...]", "plugin directories")
    .option("--chat", "talk to the agent in this terminal, or through a pipe")
    .option("--watch", "reload when a file of a given plugin is saved")
    .action(async (pluginPaths, options) =>
      options.watch
        ? (await import("./commands/watch.ts")).watchPlugins(pluginPaths, options)
        : (await import("./commands/run.ts")).runHost(pluginPaths, options),
    );

  program
    .command("init")
    .description("write a new, typed plugin with a test")
    .argument("<name>", "a new or empty directory, which also names the plugin")
    .action(async (name) => (await import("./commands/init.ts")).initPlugin(name));

  program
    .command("check")
    .description("load a plugin without starting it, and report what it registers and what this host lacks")
    .argument("<plugin>", "a plugin directory")
    .option("--json", "print JSON")
    .action(async (pluginPath, options) => (await import("./commands/check.ts")).checkPlugin(pluginPath, options));

  program
    .command("node")
    .description("serve plugins' node commands to a gateway, until Ctrl-C")
    .argument("[plugins...]", "plugin directories, in addition to the configured ones")
    .option("--url <url>", "the gateway, if it is not the configured one")
    .option("--name <name>", "the node's display name (default: this machine's)")
    .action(async (pluginPaths, options) => (await import("./commands/serve-node.ts")).serveNode(pluginPaths, options));

  addOperatorCommands(program);

  program.addHelpText("after", "\nThe configured plugins may add commands of their own.");
  const builtIn = ["help", ...program.commands.flatMap((command) => [command.name(), ...command.aliases()])];
  const [first = "help", topic] = argv.slice(2);
  const name = first === "help" ? (topic ?? first) : first;
  try {
    if (name.startsWith("-") || builtIn.includes(name)) await program.parseAsync(argv);
    else {
      const pluginArgv = name === first ? argv : argv.toSpliced(2, Infinity, name, "--help");
      await (await import("./commands/plugin-command.ts")).runPluginCommand(name, pluginArgv, builtIn);
    }
  } catch (error) {
    printError(error);
  }
}
