import { findImportCycles } from "./cycles.ts";
import { findLayerViolations } from "./layers.ts";

for (const violation of [...findLayerViolations("."), ...findImportCycles(".")]) {
  console.error(violation);
  process.exitCode = 1;
}
