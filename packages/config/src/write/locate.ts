import { COMMENT, parseJson5, STRING } from "../read.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Node extends Span {
  /** Present for an object or an array. */
  members?: Member[];
}

/** An object's key and value, or an array's item. */
export interface Member extends Span {
  key?: string;
  value: Node;
  /** The offset of the comma after it. */
  comma?: number;
}

const TOKEN = new RegExp(`${COMMENT.source}|${STRING.source}|[{}[\\]:,]|[^\\s{}[\\]:,/]+`, "gs");

const isComment = (token: string): boolean => token.startsWith("/");

export function listComments(text: string): string[] {
  return text.match(TOKEN)?.filter(isComment) ?? [];
}

function parseKey(token: string): string | undefined {
  if (token.includes("\\")) return Object.keys(parseJson5(`{${token}:0}`) as object)[0];
  return /^["']/.test(token) ? token.slice(1, -1) : token;
}

/**
 * Returns the positions of the values in valid JSON5 `text`, or `undefined` if it has none. The json5 library reports
 * no positions, and momoa, which does, rejects valid keys such as a bare `null`.
 */
export function locateValues(text: string): Node | undefined {
  const tokens = text.matchAll(TOKEN).filter(([token]) => !isComment(token));
  let lookahead = tokens.next().value;

  function readToken(): Span & { token: string } {
    if (!lookahead) throw new SyntaxError("The JSON5 text ends early");
    const { 0: token, index: start } = lookahead;
    lookahead = tokens.next().value;
    return { token, start, end: start + token.length };
  }

  function readMember(hasKey: boolean): Member {
    const name = hasKey ? readToken() : undefined;
    if (name) readToken();
    const value = readNode();
    const comma = lookahead?.[0] === "," ? readToken().start : undefined;
    return { key: name && parseKey(name.token), start: (name ?? value).start, end: value.end, value, comma };
  }

  function readNode(): Node {
    const { token, start, end } = readToken();
    if (token !== "{" && token !== "[") return { start, end };
    const members: Member[] = [];
    while (lookahead?.[0] !== "}" && lookahead?.[0] !== "]") members.push(readMember(token === "{"));
    return { start, end: readToken().end, members };
  }

  return lookahead && readNode();
}
