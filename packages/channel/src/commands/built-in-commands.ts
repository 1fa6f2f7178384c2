/** The commands that the host implements, in the order of `/help`. `syntax` describes the arguments. */
export const BUILT_IN_COMMANDS: readonly { name: string; syntax?: string; description: string }[] = [
  { name: "new", syntax: "[message]", description: "Starts a fresh session" },
  { name: "reset", syntax: "[message]", description: "Starts a fresh session, as /new does" },
  { name: "compact", syntax: "[instructions]", description: "Summarizes the older messages" },
  { name: "stop", description: "Ends the running turn" },
  { name: "approve", syntax: "<id> <decision>", description: "Allows or denies a tool call" },
  { name: "skill", syntax: "<name> [input]", description: "Starts a turn with a skill" },
  { name: "status", description: "Shows the session's model, context size and settings" },
  { name: "model", syntax: "[name|default]", description: "Shows or selects the session's model" },
  { name: "think", syntax: "[level|default]", description: "Shows or sets the thinking level" },
  { name: "verbose", syntax: "[on|off|full]", description: "Reports each tool call" },
  { name: "usage", syntax: "[off|tokens|full|cost]", description: "Adds the token usage to each reply, or sums it" },
  { name: "whoami", description: "Shows your sender id" },
  { name: "help", description: "Shows this list, as /commands does" },
];
