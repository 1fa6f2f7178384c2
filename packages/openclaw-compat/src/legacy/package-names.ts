/** OpenClaw's current and former names, in lookup order. They appear in import paths, manifest names and `package.json`. */
export const PACKAGE_NAMES = ["openclaw", "clawdbot", "moltbot"] as const;

const SDK_SPECIFIER = new RegExp(`^(?:(?:${PACKAGE_NAMES.join("|")})/plugin-sdk(?:/|$)|@oc/plugin-sdk$)`);

/** Whether the host resolves `specifier` to its SDK: `@oc/plugin-sdk`, or `openclaw/plugin-sdk` and any subpath. */
export function isSdkSpecifier(specifier: string): boolean {
  return SDK_SPECIFIER.test(specifier);
}
