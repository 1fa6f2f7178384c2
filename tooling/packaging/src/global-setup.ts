import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listRequiredPackages, packPackages } from "./pack-packages.ts";

/** Packs every built package once for the whole run. */
export default function packTarballs(): () => void {
  const directory = mkdtempSync(join(tmpdir(), "oc-tarballs-"));
  packPackages(listRequiredPackages([]), directory);
  process.env.OC_TARBALLS = directory;
  return () => rmSync(directory, { recursive: true });
}
