import { expandToolList } from "./match.ts";

export interface PolicyLayer {
  /** The setting that defines the layer. */
  source: string;
  /** Empty allows all. */
  allow: string[];
  deny: string[];
}

export type ToolLists = Partial<Record<"allow" | "alsoAllow" | "deny", readonly string[]>>;

/** The lists of one setting, as configured. */
export interface ToolRule {
  source: string;
  lists: ToolLists;
}

/** `alsoAllow` extends a non-empty `allow`. It never restricts an empty one. */
export function createLayer(source: string, { allow = [], alsoAllow = [], deny }: ToolLists): PolicyLayer {
  return { source, allow: allow.length ? expandToolList([...allow, ...alsoAllow]) : [], deny: expandToolList(deny) };
}
