import { Client } from "irc-framework";

/** `channels.irc` */
export interface Account {
  host?: string;
  port?: number;
  /** Default `true`. */
  tls?: boolean;
  nick?: string;
  password?: string;
  groups?: Record<string, object>;
  allowFrom?: string[];
}

export interface IrcMessage {
  /** `nick!user@host`, in lower case. A nick alone does not identify a user, because anyone can take an unused one. */
  sender: string;
  nick: string;
  /** Absent in a direct message. */
  room?: string;
  text: string;
}

export interface Connection {
  /** Resolves once the server has read the line. */
  send(target: string, line: string): Promise<void>;
  /** Rejects when the connection is lost, and resolves when `signal` has closed it. */
  closed: Promise<void>;
}

const TARGET_PATTERN = /^[^\s,:\p{Cc}][^\s,\p{Cc}]*$/u;

/** Connects and joins the rooms. It never reconnects, because the host restarts an account that fails. */
export async function connect(
  account: Account,
  signal: AbortSignal,
  listeners: { onMessage(id: string, message: IrcMessage): void; onWarning(text: string): void },
): Promise<Connection> {
  const { host, tls = true, port = tls ? 6697 : 6667, nick = "oc", password, groups = {} } = account;
  const client = new Client();
  const registered = Promise.withResolvers<void>();
  const closed = Promise.withResolvers<void>();
  const awaitingPong = new Map<string, PromiseWithResolvers<void>>();
  let connectionError: Error | undefined;
  let pingCount = 0;

  const onNickRejected = (): void =>
    closed.reject(new Error(`The server rejected the nick ${nick}: it is in use or invalid`));
  client
    .on("registered", () => registered.resolve())
    .on("nick in use", onNickRejected)
    .on("nick invalid", onNickRejected)
    .on(
      "irc error",
      ({ error, reason }) => signal.aborted || listeners.onWarning(`IRC server error: ${reason ?? error}`),
    )
    .on("pong", ({ message }) => awaitingPong.get(message)?.resolve())
    .on("socket close", (cause) => {
      connectionError = new Error(`No connection to ${host}:${port}${cause ? `: ${cause.message}` : ""}`);
      for (const pong of awaitingPong.values()) pong.reject(connectionError);
      if (signal.aborted) closed.resolve();
      else closed.reject(connectionError);
    })
    .on("privmsg", ({ from_server, nick, ident, hostname, target, message: text, tags }) => {
      const room = client.network.isChannelName(target) ? target.toLowerCase() : undefined;
      const sender = `${nick}!${ident}@${hostname}`.toLowerCase();
      if (!from_server) listeners.onMessage(tags.msgid ?? crypto.randomUUID(), { sender, nick, room, text });
    });

  signal.addEventListener("abort", () => client.quit());
  client.connect({ host, port, tls, nick, username: nick, password, auto_reconnect: false });
  await Promise.race([registered.promise, closed.promise]);
  for (const room of Object.keys(groups)) if (room !== "*") client.join(room);

  async function sendLine(target: string, line: string): Promise<void> {
    if (connectionError) throw connectionError;
    if (!TARGET_PATTERN.test(target)) throw new Error(`${JSON.stringify(target)} is not a valid nick or room`);
    // A line break would start a command, and U+0001 a CTCP request.
    client.say(target, line.replace(/\p{Cc}/gu, " "));
    // Waiting for the pong confirms the line, and paces a long reply to the server's flood limit.
    const token = `line-${pingCount++}`;
    const pong = Promise.withResolvers<void>();
    awaitingPong.set(token, pong);
    client.ping(token);
    await pong.promise.finally(() => awaitingPong.delete(token));
  }

  return { send: sendLine, closed: closed.promise };
}
