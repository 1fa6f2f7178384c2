import { OcError } from "@oc/core";

export type PluginErrorCode =
  | "PLUGIN_NOT_FOUND"
  | "PLUGIN_MANIFEST_INVALID"
  | "PLUGIN_CONFIG_INVALID"
  | "PLUGIN_DISABLED"
  | "PLUGIN_DUPLICATE"
  | "PLUGIN_LOAD_FAILED"
  | "PLUGIN_REGISTRATION_INVALID"
  | "PLUGIN_SDK_UNSUPPORTED"
  | "HOST_CLOSED";

/** An error from loading a plugin or from using a closed host. */
export class PluginError extends OcError<PluginErrorCode> {
  override name = "PluginError";
}

export function createRegistrationError(message: string): PluginError {
  return new PluginError("PLUGIN_REGISTRATION_INVALID", message);
}
