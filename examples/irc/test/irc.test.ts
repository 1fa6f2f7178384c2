import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { createRuntime } from "@oc/runtime";
import {
  createTempDirectory,
  findExecutable,
  findFreePort,
  reportMissingExecutable,
  repositoryRoot,
  runNode,
  startModelServer,
  startNode,
} from "@oc/test-kit";
import { Client } from "irc-framework";
import { expect, onTestFinished, test } from "vitest";

const ngircd = findExecutable("ngircd", ["/usr/sbin"]);
if (!ngircd) reportMissingExecutable("ngircd", "apt-get install ngircd");
const cliPath = join(repositoryRoot, "packages/cli/src/main.ts");
const pollValue = (read) => expect.poll(read, { timeout: 20_000 });

async function startServer() {
  const port = await findFreePort();
  const settings = `[Global]\nName = irc.oc.test\nInfo = Test\nListen = 127.0.0.1\nPorts = ${port}\nMotdPhrase = Hello
[Limits]\nMaxPenaltyTime = 0\nMaxConnectionsIP = 0\n[Options]\nDNS = no\nIdent = no\nPAM = no\n`;
  const server = spawn(ngircd, ["-n", "-f", join(createTempDirectory({ conf: settings }), "conf")], {
    stdio: "ignore",
  });
  onTestFinished(() => void server.kill("SIGKILL"));
  await pollValue(async () => {
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect")
      .then(() => true)
      .finally(() => socket.destroy());
  }).toBe(true);
  return port;
}

async function joinAs(nick, port) {
  const client = new Client();
  const received = [];
  const events = [];
  client.on("privmsg", ({ target, message }) => received.push(`${target} ${message}`));
  for (const name of ["join", "quit", "ctcp request"]) client.on(name, (event) => events.push(`${name} ${event.nick}`));
  client.connect({ host: "127.0.0.1", port, nick, username: nick, auto_reconnect: false });
  onTestFinished(() => client.quit());
  await new Promise((resolve) => client.on("registered", resolve));
  client.join("#ops");
  await pollValue(() => events).toContain(`join ${nick}`);
  return { sendMessage: (to, text) => client.say(to, text), received, events };
}

test.skipIf(!ngircd)(
  "replies in a room and after pairing, and in order after being killed",
  { timeout: 90_000 },
  async () => {
    const [port, model] = await Promise.all([startServer(), startModelServer()]);
    const stateDir = createTempDirectory({
      "openclaw.json": {
        ...model.config,
        plugins: { load: { paths: [join(repositoryRoot, "examples/irc")] } },
        channels: { irc: { host: "127.0.0.1", port, tls: false, nick: "bot", groups: { "#Ops": {} } } },
      },
    });
    const env = { OPENCLAW_STATE_DIR: stateDir };
    const { sendMessage, received, events } = await joinAs("ada", port);
    const host = startNode([cliPath, "run"], { env });
    await pollValue(() => events).toContain("join bot");

    // In the room, only a mention gets a reply, an unpaired sender's command gets none, and a reply cannot inject
    // commands.
    model.script.push(`Hi\r\nQUIT :bye\n\n\x01VERSION\x01\n${"word ".repeat(100)}`);
    for (const text of ["the robot is late", "bot: /new", "bot: hello"]) sendMessage("#ops", text);
    await pollValue(() => received.length).toBe(5);
    expect(received.slice(0, 3).map((line) => line.replace(/ +/g, " ").trim())).toEqual([
      "#ops Hi",
      "#ops QUIT :bye",
      "#ops VERSION",
    ]);
    expect(received.splice(0).join(" ").match(/word/g)).toHaveLength(100);
    expect(events).toEqual(["join ada", "join bot"]);
    expect(model.requests.length).toBe(1);

    // A direct message gets only a pairing code until the operator approves it.
    sendMessage("bot", "let me in");
    await pollValue(() => received.at(-1)).toContain("oc pairing approve irc");
    const [, command, code] = /oc (pairing .* (\w+))$/.exec(received.splice(0).at(-1));
    expect((await runNode([cliPath, "pairing", "list"], { env })).stdout).toMatch(
      new RegExp(`^irc +${code} .* ada!`, "m"),
    );
    expect(await runNode([cliPath, ...command.split(" ")], { env })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Approved ada!"),
    });
    model.script.push("Welcome");
    sendMessage("bot", "am I in?");
    await pollValue(() => received).toEqual(["ada Welcome"]);

    // The first message's turn is running, the second is in the session queue, and the third is in the ingress queue.
    model.script.push(() => {}, "one", "two", "three");
    for (const text of ["first", "second", "third"]) sendMessage("bot", text);
    const observer = createRuntime({ stateDir, env: {} });
    onTestFinished(observer.close);
    const queue = observer.forPlugin({ id: "irc" }).state.openChannelIngressQueue();
    const listQueuedTexts = async () =>
      [...(await queue.listClaims()), ...(await queue.listPending())].map(({ payload }) => payload.text);
    await pollValue(() => model.requests.length).toBe(3);
    await pollValue(listQueuedTexts).toEqual(["second", "third"]);
    host.child.kill("SIGKILL");
    await pollValue(() => events).toContain("quit bot");

    const restarted = startNode([cliPath, "run"], { env });
    await pollValue(() => received).toEqual(["ada Welcome", "ada one", "ada two", "ada three"]);
    const prompts = model.requests
      .slice(3)
      .map(({ body }) => JSON.stringify(body.messages.at(-1)).match(/first|second|third/)[0]);
    expect(prompts).toEqual(["first", "second", "third"]);
    await pollValue(() => observer.transcripts.pendingTurns.list()).toEqual([]);
    restarted.child.kill("SIGTERM");
    expect(await restarted.exited).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/fail|did not/) });
  },
);
