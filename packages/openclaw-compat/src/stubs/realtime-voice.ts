// oc has no realtime voice. `resolveConfiguredRealtimeVoiceProvider`, with which every voice session starts, throws.
import {
  createRejection,
  defineNoOps,
  returnEmptyList,
  returnEmptyObject,
  returnEmptyText,
  returnFalse,
  returnNothing,
  toAsync,
} from "./define-no-ops.ts";

export const REALTIME_VOICE_NO_OPS = {
  ...defineNoOps(
    createRejection("realtime voice"),
    `createRealtimeVoiceAgentTalkbackQueue createRealtimeVoiceOutputActivityTracker
    createRealtimeVoiceSessionHarness createStreamingPcmResampler mulawToPcm resolveConfiguredRealtimeVoiceProvider`,
  ),
  ...defineNoOps(
    returnFalse,
    `isRealtimeVoiceAudioAudible isRealtimeVoiceWakeNameRequired isSupportedRealtimeVoiceActivationName
    matchRealtimeVoiceConsultQuestions resolveRealtimeVoiceBargeIn resolveRealtimeVoiceInterruptResponseOnInputAudio
    shouldAutoControlRealtimeVoiceAgentText`,
  ),
  ...defineNoOps(
    returnNothing,
    `canonicalizeRealtimeVoiceProviderId classifySkippableRealtimeVoiceConsultTranscript matchRealtimeVoiceActivationName
    normalizeRealtimeVoiceActivationNamePrefix`,
  ),
  ...defineNoOps(
    returnEmptyObject,
    `buildRealtimeVoiceAgentErrorProviderResult classifyRealtimeVoiceConsultToolCall parseRealtimeVoiceAgentControlToolArgs
    projectInternalRealtimeVoicePublicConfig registerRealtimeVoiceSelection resolveRealtimeVoiceSessionPolicy`,
  ),
  ...defineNoOps(returnEmptyText, "buildRealtimeVoiceSessionInstructions buildRealtimeVoiceSpeakExactMessage"),
  ...defineNoOps(() => 0, "realtimeVoiceAudioDurationMs resolveRealtimeVoiceMinBargeInAudioEndMs"),
  controlRealtimeVoiceAgentRun: toAsync(createRejection("realtime voice")),
  resolveRealtimeBootstrapContextInstructions: toAsync(returnNothing),
  resolveRealtimeVoiceAgentConsultTools: returnEmptyList,
  REALTIME_VOICE_AGENT_CONSULT_TOOL_NAME: "openclaw_agent_consult",
  REALTIME_VOICE_AGENT_CONTROL_TOOL_NAME: "openclaw_agent_control",
  REALTIME_VOICE_AGENT_CONTROL_TOOL: { name: "openclaw_agent_control" },
  REALTIME_VOICE_AUDIO_FORMAT_PCM16_24KHZ: { encoding: "pcm16", sampleRateHz: 24_000, channels: 1 },
};
