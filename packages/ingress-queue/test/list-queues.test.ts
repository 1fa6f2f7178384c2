import { createIngressQueues } from "@oc/ingress-queue";
import { findUnboundedQueryPlans } from "@oc/test-kit";
import { expect, test } from "vitest";

test("listing the queues scans only their names, and no events", async () => {
  const plans = await findUnboundedQueryPlans((db) => createIngressQueues({ db }).listQueues());
  expect(plans).toEqual([expect.stringMatching(/^SCAN ingress_queue /)]);
});
