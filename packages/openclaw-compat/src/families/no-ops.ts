// The exports for features that oc lacks. The load report lists each one that a plugin imports.
import { APPROVAL_NO_OPS } from "../stubs/approvals.ts";
import { FEATURE_NO_OPS } from "../stubs/channel-features.ts";
import { DOCTOR_NO_OPS } from "../stubs/doctor.ts";
import { REALTIME_VOICE_NO_OPS } from "../stubs/realtime-voice.ts";
import { SETUP_NO_OPS } from "../stubs/setup.ts";
import { STATUS_NO_OPS } from "../stubs/status.ts";

export function bindExports(): object {
  return {
    ...APPROVAL_NO_OPS,
    ...DOCTOR_NO_OPS,
    ...FEATURE_NO_OPS,
    ...REALTIME_VOICE_NO_OPS,
    ...SETUP_NO_OPS,
    ...STATUS_NO_OPS,
  };
}
