// Threads and other conversations that are bound to a session.
import { createBindingRegistry } from "../channel/binding-registry.ts";

export {
  inspectRuntimeConversationBindingRoute,
  isPluginOwnedSessionBindingRecord,
} from "../channel/binding-registry.ts";
export * from "../channel/thread-bindings.ts";

export const bindExports = createBindingRegistry;
