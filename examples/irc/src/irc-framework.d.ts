// The library ships no types. This declares the members that the plugin uses.
declare module "irc-framework" {
  export interface Privmsg {
    from_server: boolean;
    nick: string;
    ident: string;
    hostname: string;
    target: string;
    message: string;
    tags: { msgid?: string };
  }

  export class Client {
    user: { nick: string };
    network: { isChannelName(name: string): boolean };
    connect(options: object): void;
    join(room: string): void;
    say(target: string, line: string): void;
    ping(token: string): void;
    quit(): void;
    on(event: "privmsg", listener: (message: Privmsg) => void): this;
    on(event: "pong", listener: (pong: { message: string }) => void): this;
    on(event: "socket close", listener: (error?: Error | false) => void): this;
    on(event: "irc error", listener: (error: { error: string; reason?: string }) => void): this;
    on(event: "registered" | "nick in use" | "nick invalid", listener: () => void): this;
  }
}
