/** Removes a leading `<prefix>:`, ignoring case. */
export function stripChannelTargetPrefix(target: string, ...prefixes: string[]): string {
  const text = target.trim();
  const prefix = prefixes.find((candidate) => text.toLowerCase().startsWith(`${candidate.toLowerCase()}:`));
  return prefix === undefined ? text : text.slice(prefix.length + 1).trim();
}

export function stripTargetKindPrefix(target: string): string {
  return stripChannelTargetPrefix(target, "user", "channel", "group", "conversation", "room", "dm");
}

export const isNumericTargetId = (target: string): boolean => /^\d{3,}$/.test(target.trim());
