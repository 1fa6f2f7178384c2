import { pairingSchema } from "@oc/channel";
import type { SchemaDefinition } from "@oc/db";
import { keyedSchema } from "@oc/keyed-store";
import { leaseSchema } from "@oc/lease/sql";
import { authProfileSchema } from "@oc/model-auth";
import { schedulerSchema } from "@oc/scheduler";
import { sessionSchema } from "@oc/session-store";
import { transcriptSchema } from "@oc/transcript-runtime/sql";
import { createLazyObject, loadModule } from "./lazy-service.ts";
import { usageSchema } from "./usage.ts";

const listSchemas = (): SchemaDefinition[] => [
  keyedSchema,
  loadModule("@oc/blob-store").blobSchema,
  leaseSchema,
  loadModule("@oc/ingress-queue").ingressSchema,
  transcriptSchema,
  sessionSchema,
  loadModule("@oc/task-flow").taskFlowSchema,
  authProfileSchema,
  pairingSchema,
  loadModule("@oc/gateway").deviceSchema,
  schedulerSchema,
  usageSchema,
];

/** The database schema of every service, for `writeBackup` and `restoreBackup` of `@oc/db/backup`. */
export const schemas: readonly SchemaDefinition[] = createLazyObject(listSchemas, []);
