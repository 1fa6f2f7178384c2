import type { LegacyExports } from "./legacy/runtime-aliases.ts";

/** The SDK exports of a module in `families/`. The result of its `bindExports` is inferred for this purpose. */
type FamilyExports<Module> = Omit<Module, "bindExports"> &
  (Module extends { bindExports(context: never): infer Bound } ? Bound : unknown);

/** The type of `openclaw/plugin-sdk`. It omits the no-ops, so that the use of one is a type error. */
export type SdkExports = LegacyExports &
  FamilyExports<typeof import("./families/access.ts")> &
  FamilyExports<typeof import("./families/bindings.ts")> &
  FamilyExports<typeof import("./families/channel-entries.ts")> &
  FamilyExports<typeof import("./families/commands.ts")> &
  FamilyExports<typeof import("./families/config.ts")> &
  FamilyExports<typeof import("./families/entries.ts")> &
  FamilyExports<typeof import("./families/http.ts")> &
  FamilyExports<typeof import("./families/inbound.ts")> &
  FamilyExports<typeof import("./families/logging.ts")> &
  FamilyExports<typeof import("./families/markdown.ts")> &
  FamilyExports<typeof import("./families/media-providers.ts")> &
  FamilyExports<typeof import("./families/media.ts")> &
  FamilyExports<typeof import("./families/outbound.ts")> &
  FamilyExports<typeof import("./families/providers.ts")> &
  FamilyExports<typeof import("./families/schemas.ts")> &
  FamilyExports<typeof import("./families/search.ts")> &
  FamilyExports<typeof import("./families/sessions.ts")> &
  FamilyExports<typeof import("./families/sqlite.ts")> &
  FamilyExports<typeof import("./families/state.ts")> &
  FamilyExports<typeof import("./families/streaming.ts")> &
  FamilyExports<typeof import("./families/utilities.ts")> &
  FamilyExports<typeof import("./families/websocket.ts")>;
