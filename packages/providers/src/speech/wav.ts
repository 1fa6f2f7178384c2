export const WAV_FORMAT = { outputFormat: "wav", fileExtension: ".wav", voiceCompatible: false };
export const WAV_HEADER_BYTES = 44;
export const WAV_RATE_OFFSET = 24;
/** By convention, the largest size marks a stream of unknown length. */
const UNKNOWN_DATA_BYTES = 0xffff_ffff - WAV_HEADER_BYTES;

/** Returns the header for `dataBytes` of 16-bit mono PCM. */
export function createWavHeader(sampleRate: number, dataBytes: number = UNKNOWN_DATA_BYTES): Buffer {
  const header = Buffer.alloc(WAV_HEADER_BYTES);
  header.write("RIFF", 0);
  header.writeUInt32LE(dataBytes + WAV_HEADER_BYTES - 8, 4);
  header.write("WAVEfmt ", 8);
  header.writeUInt32LE(16, 16); // The size of the format chunk.
  header.writeUInt16LE(1, 20); // PCM.
  header.writeUInt16LE(1, 22); // Channels.
  header.writeUInt32LE(sampleRate, WAV_RATE_OFFSET);
  header.writeUInt32LE(sampleRate * 2, 28); // Bytes per second.
  header.writeUInt16LE(2, 32); // Bytes per frame.
  header.writeUInt16LE(16, 34); // Bits per sample.
  header.write("data", 36);
  header.writeUInt32LE(dataBytes, 40);
  return header;
}
