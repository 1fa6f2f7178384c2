import { type Command, InvalidArgumentError } from "commander";

function parseLimit(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a positive integer.");
}

/** Adds a subcommand with the `--json` option, which every operator command has. */
const addCommand = (parent: Command, usage: string, description: string): Command =>
  parent.command(usage).description(description).option("--json", "print JSON");

const AGENT_OPTION = ["--agent <id>", "the agent (default: the default agent)"] as const;
const ACCOUNT_OPTION = ["--account <id>", "only this account of the channel"] as const;

function addSessionCommands(group: Command): void {
  const importCommand = () => import("./commands/sessions.ts");
  addCommand(group, "list", "show the sessions, newest first")
    .option("--agent <id>", "only this agent's sessions")
    .option("--limit <count>", "the maximum number of sessions", parseLimit, 100)
    .action(async (options) => (await importCommand()).listSessions(options));
  addCommand(group, "show <key>", "show a session's latest messages")
    .option(...AGENT_OPTION)
    .option("--limit <count>", "the maximum number of messages", parseLimit, 50)
    .action(async (key, options) => (await importCommand()).showSession(key, options));
  addCommand(group, "delete <key>", "permanently delete a session, its transcripts and the text of its tasks")
    .option(...AGENT_OPTION)
    .option("--archive", "archive the transcripts instead of deleting them")
    .action(async (key, options) => (await importCommand()).deleteSession(key, options));
  addCommand(group, "export <directory> [keys...]", "write sessions.json and the transcripts to a new directory")
    .option(...AGENT_OPTION)
    .action(async (directory, keys, options) => (await importCommand()).exportToDirectory(directory, keys, options));
  addCommand(
    group,
    "import <path>",
    "import a sessions.json (oc's or OpenClaw's), or its directory, with the transcripts",
  )
    .option(...AGENT_OPTION)
    .action(async (path, options) => (await importCommand()).importFromPath(path, options));
}

function addIngressCommands(group: Command): void {
  const importCommand = () => import("./commands/ingress.ts");
  addCommand(group, "list [channel]", "show the pending, claimed and failed events, and undelivered replies")
    .option(...ACCOUNT_OPTION)
    .option("--failed", "only those that have failed")
    .option("--limit <count>", "the maximum of pending and of failed events per queue", parseLimit, 100)
    .action(async (channel, options) => (await importCommand()).listEvents(channel, options));
  addCommand(group, "retry <channel> [ids...]", "put failed events back in their queue, and send failed replies again")
    .option(...ACCOUNT_OPTION)
    .option("--all", "every failed event and reply of the channel")
    .action(async (channel, ids, options) => (await importCommand()).retryEvents(channel, ids, options));
}

function addPairingCommands(group: Command): void {
  const importCommand = () => import("./commands/pairing.ts");
  addCommand(group, "list [channel]", "show the pending pairing requests")
    .option(...ACCOUNT_OPTION)
    .action(async (channel, options) => (await importCommand()).listRequests(channel, options));
  for (const [decision, description] of [
    ["approve", "allow the sender who received this code"],
    ["dismiss", "delete a request"],
  ] as const) {
    addCommand(group, `${decision} <channel> <code>`, description)
      .option(...ACCOUNT_OPTION)
      .action(async (channel, code, options) =>
        (await importCommand()).decideRequest(decision, channel, code, options),
      );
  }
}

function addNodeCommands(group: Command): void {
  const importCommand = () => import("./commands/nodes.ts");
  addCommand(group, "list", "show the nodes, and the pending requests").action(async (options) =>
    (await importCommand()).listNodes(options),
  );
  for (const decision of ["approve", "reject"] as const) {
    addCommand(group, `${decision} <request>`, `${decision} a device, or a node's commands`).action(
      async (requestId, options) => (await importCommand()).decideRequest(decision, requestId, options),
    );
  }
  addCommand(group, "remove <node>", "unpair a node or device, by id or name, and disconnect it").action(
    async (id, options) => (await importCommand()).removeNode(id, options),
  );
}

function addAuthCommands(group: Command): void {
  const importCommand = () => import("./commands/auth.ts");
  addCommand(group, "add <provider>", "store an API key, read from standard input")
    .option(...AGENT_OPTION)
    .option("--id <id>", "the profile's id; one that exists is replaced (default: <provider>:default)")
    .option("--env <name>", "store the name of this environment variable, and not the secret")
    .option("--token", "store a bearer token instead of an API key")
    // Commander's own error for excess arguments would print a key that was passed as one.
    .allowExcessArguments()
    .action(async (_provider, options, { args }) => (await importCommand()).addProfile(args, options));
  addCommand(group, "list", "show the stored profiles, without their secrets")
    .option(...AGENT_OPTION)
    .action(async (options) => (await importCommand()).listProfiles(options));
  addCommand(group, "remove <id>", "delete a profile")
    .option(...AGENT_OPTION)
    .action(async (id, options) => (await importCommand()).removeProfile(id, options));
}

function addCronCommands(group: Command): void {
  const importCommand = () => import("./commands/cron.ts");
  addCommand(group, "list", "show the enabled jobs, by next run")
    .option("--all", "also the disabled jobs")
    .action(async (options) => (await importCommand()).listJobs(options));
  addCommand(group, "add", "add a job, with one schedule and one of --message and --system-event")
    .requiredOption("--name <name>", "the job's name")
    .option("--at <time>", "run once: at an ISO 8601 time (in --tz without an offset), or after a duration such as 20m")
    .option("--every <duration>", "run at an interval, such as 30m")
    .option("--cron <expression>", "run on a cron expression")
    .option("--tz <zone>", "the IANA time zone of --cron (default: the host's) or --at (default: UTC)")
    .option("--message <text>", "run an agent turn with this message")
    .option("--system-event <text>", "wake the agent's main session with this text")
    .option("--session <target>", "isolated (the default for --message), main or session:<key>")
    .option(...AGENT_OPTION)
    .option("--channel <id>", "the channel of the reply (default: that of the last route)")
    .option("--to <recipient>", "the recipient of the reply (default: that of the last route)")
    .option("--no-deliver", "do not send the reply")
    .action(async (options) => (await importCommand()).addJob(options));
  addCommand(group, "remove <id>", "delete a job").action(async (id, options) =>
    (await importCommand()).removeJob(id, options),
  );
  addCommand(group, "run <id>", "queue a run of a job, which a running host starts")
    .option("--due", "only if the job is due")
    .action(async (id, options) => (await importCommand()).requestRun(id, options));
  addCommand(group, "runs [id]", "show the runs of one job or of all, newest first")
    .option("--limit <count>", "the maximum number of runs", parseLimit, 50)
    .action(async (id, options) => (await importCommand()).listRuns(id, options));
}

function addPluginCommands(group: Command): void {
  const importCommand = () => import("./commands/plugins.ts");
  addCommand(
    group,
    "install <spec>",
    "install or update an npm package or a .tgz file, and add it to the config",
  ).action(async (spec, options) => (await importCommand()).installPlugin(spec, options));
  addCommand(group, "list", "show the configured plugins").action(async (options) =>
    (await importCommand()).listPlugins(options),
  );
  addCommand(group, "remove <plugin>", "remove a plugin, by id or package name, and retain its settings").action(
    async (name, options) => (await importCommand()).removePlugin(name, options),
  );
}

export function addOperatorCommands(program: Command): void {
  addCommand(program, "doctor", "check the config, database, plugins, models and executables").action(async (options) =>
    (await import("./commands/doctor.ts")).runDoctor(options),
  );
  addCommand(program, "status", "show the hosts, channels, queues and running turns").action(async (options) =>
    (await import("./commands/status.ts")).showStatus(options),
  );
  addCommand(program, "usage", "show the tokens and cost of model calls")
    .option("--by <fields>", "the fields to group by, separated by commas", "day,model,agent,plugin")
    .option("--days <count>", "the number of UTC days, including today", parseLimit, 30)
    .action(async (options) => (await import("./commands/usage.ts")).showUsage(options));
  addPluginCommands(program.command("plugins").description("install, list and remove plugins"));
  addSessionCommands(program.command("sessions").description("read, export and import conversations"));
  addIngressCommands(program.command("ingress").description("list the ingress queues, and retry failed events"));
  addCronCommands(program.command("cron").description("manage scheduled jobs"));
  addPairingCommands(program.command("pairing").description("approve the senders of direct messages"));
  addNodeCommands(program.command("nodes").description("list and approve a running gateway's nodes and devices"));
  addAuthCommands(program.command("auth").description("manage the credentials of model providers"));
  const importGroup = program.command("import").description("import the state of another host");
  addCommand(importGroup, "openclaw [directory]", "import an OpenClaw state directory (default: ~/.openclaw)")
    .option("--dry-run", "report what would be imported, and write nothing")
    .action(async (directory, options) =>
      (await import("./commands/import-openclaw.ts")).importFromOpenClaw(directory, options),
    );
  addCommand(program, "backup <file>", "write the database, config, workspaces and media to a new file").action(
    async (file, options) => (await import("./commands/backup.ts")).backUpState(file, options),
  );
  addCommand(
    program,
    "restore <file>",
    "fill an empty database, SQLite or PostgreSQL, and add a backup's files",
  ).action(async (file, options) => (await import("./commands/backup.ts")).restoreState(file, options));
}
