import { getErrorMessage } from "@oc/core";
import type { Runtime } from "@oc/runtime";
import type { Registrations } from "../api/registrations.ts";
import type { PluginPackage } from "./package.ts";

/** Adds the skill directories of a plugin that has registered, and activates its memory capability if `isMemory`. */
export function addPromptSources(
  { skills, memory }: Pick<Runtime["agent"], "skills" | "memory">,
  plugin: PluginPackage & { isMemory: boolean },
  registrations: Registrations,
): void {
  if (plugin.isMemory) registrations.onUndo(memory.activate(plugin.id));
  else if (memory.capabilities.get(plugin.id)?.promptBuilder)
    registrations.warn('The promptBuilder of the memory capability has no effect: the plugin\'s kind is not "memory"');

  for (const path of plugin.skills ?? []) {
    try {
      registrations.onUndo(skills.addPluginDirectory(plugin.rootDir, path));
    } catch (error) {
      registrations.warn(`Skipped an entry of the manifest's skills: ${getErrorMessage(error)}`);
    }
  }
}
