// A real ngIRCd, and two users' clients.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createTempDirectory, findFreePort } from "@oc/test-kit";
import { expect, onTestFinished } from "vitest";

async function startServer() {
  const port = await findFreePort();
  const settings = `[Global]\nName = irc.test\nInfo = test\nListen = 127.0.0.1\nPorts = ${port}\nMotdPhrase = test
[Limits]\nMaxPenaltyTime = 0\nMaxConnectionsIP = 0\n[Operator]\nName = ada\nPassword = secret\n[Options]\nPAM = no\nDNS = no\nIdent = no\nIncludeDir =\n`;
  const directory = createTempDirectory({ "ngircd.conf": settings });
  const server = spawn("/usr/sbin/ngircd", ["-n", "-f", join(directory, "ngircd.conf")], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void server.kill());
  await once(server, "spawn");
  for await (const line of createInterface(server.stdout)) if (line.includes("listening")) break;
  server.stdout.resume();
  return port;
}

export async function startIrc({ dmPolicy }) {
  const port = await startServer();
  const messages = [];
  const joinedNicks = new Set();

  async function connectUser(nick) {
    const socket = connect(port, "127.0.0.1").on("error", () => {});
    onTestFinished(() => void socket.destroy());
    createInterface(socket).on("line", (line) => {
      const [, sender, command, target, text] = /^:([^! ]+)\S* (\S+) :?(\S+)(?: :(.*))?/.exec(line) ?? [];
      if (command === "001") socket.write("JOIN #room\r\n");
      if (command === "JOIN" && (nick === "ada" || sender === nick)) joinedNicks.add(sender);
      if (command === "QUIT" && nick === "ada") joinedNicks.delete(sender);
      const isFirstCopy = target === nick || nick === "ada";
      if (command === "PRIVMSG" && sender.startsWith("bot") && isFirstCopy)
        messages.push({ bot: sender, chat: target.replace("#", ""), text });
    });
    socket.write(`NICK ${nick}\r\nUSER ${nick} 0 * :${nick}\r\n`);
    await expect.poll(() => joinedNicks.has(nick)).toBe(true);
    return socket;
  }

  const [ada, eve] = await Promise.all(["ada", "eve"].map(connectUser));
  const allowFrom = ["ada!~ada@127.0.0.1"];
  return {
    config: {
      host: "127.0.0.1",
      port,
      tls: false,
      nick: "bot",
      channels: ["#room"],
      dmPolicy,
      allowFrom,
      groupPolicy: "allowlist",
      groupAllowFrom: allowFrom,
      groups: { "#room": { requireMention: true } },
    },
    secondAccount: { nick: "bot2" },
    async disconnect() {
      joinedNicks.delete("bot");
      ada.write("OPER ada secret\r\nKILL bot :test\r\n");
    },
    mention: "bot:",
    listMessages: () => messages,
    async send({ from, text, inRoom, bot = "bot" }) {
      await expect.poll(() => joinedNicks.has(bot)).toBe(true);
      ({ ada, eve })[from].write(`PRIVMSG ${inRoom ? "#room" : bot} :${text}\r\n`);
    },
  };
}
