import type { HttpRoute } from "@oc/gateway";
import type { PluginRuntime, Runtime } from "@oc/runtime";

/** The dependencies of one load of one plugin. */
export interface SdkContext {
  runtime: Runtime;
  pluginRuntime: PluginRuntime;
  /** The session functions with the plugin's restrictions. Default: the host's, with none. */
  sessions?: Runtime["sessions"]["api"];
  /** The transcript functions with the plugin's restrictions. Default: the host's, with none. */
  transcripts?: Runtime["transcripts"]["api"];
  /** The plugin's directory, from which its dependencies resolve. */
  rootDir?: string;
  /** Loads one of the plugin's files synchronously. */
  requireFile(file: string): unknown;
  /** Registers an HTTP route for the plugin, and returns the function that removes it. */
  addRoute(route: HttpRoute): () => void;
  warn(message: string): void;
}
