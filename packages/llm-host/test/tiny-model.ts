// A GGUF (version 3) llama model with one block of random weights: valid for llama.cpp, with random output.

const WIDTH = 64;
const FEED_FORWARD = 128;
const ALIGNMENT = 32;
const UINT32 = 4;
const INT32 = 5;
const FLOAT32 = 6;
const STRING = 8;
const ARRAY = 9;

const toBytes = (array) => Buffer.from(array.buffer);
const u32 = (value) => toBytes(Uint32Array.of(value));
const u64 = (value) => toBytes(BigUint64Array.of(BigInt(value)));
const f32 = (value) => toBytes(Float32Array.of(value));
const encodeString = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const encoders = { [UINT32]: u32, [INT32]: u32, [FLOAT32]: f32, [STRING]: encodeString };

function encodeEntry([key, type, value]) {
  if (!Array.isArray(value)) return [encodeString(key), u32(type), encoders[type](value)];
  return [encodeString(key), u32(ARRAY), u32(type), u64(value.length), ...value.map(encoders[type])];
}

export function buildTinyModel() {
  const mapRange = (length, make) => Array.from({ length }, (_, index) => make(index));
  const bytes = mapRange(256, (byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`);
  const unprintable = ["<unk>", "<s>", "</s>", ...bytes];
  const tokens = [...unprintable, "▁", ...mapRange(94, (index) => String.fromCharCode(33 + index))];
  const metadata = [
    ["general.architecture", STRING, "llama"],
    ["llama.context_length", UINT32, 8192],
    ["llama.embedding_length", UINT32, WIDTH],
    ["llama.block_count", UINT32, 1],
    ["llama.feed_forward_length", UINT32, FEED_FORWARD],
    ["llama.attention.head_count", UINT32, 2],
    ["llama.attention.layer_norm_rms_epsilon", FLOAT32, 1e-5],
    ["tokenizer.ggml.model", STRING, "llama"],
    ["tokenizer.ggml.tokens", STRING, tokens],
    ["tokenizer.ggml.scores", FLOAT32, tokens.map(() => 0)],
    // Unknown, control, byte and normal.
    ["tokenizer.ggml.token_type", INT32, tokens.map((_, id) => [2, 3, 3][id] ?? (id < unprintable.length ? 6 : 1))],
  ];
  const shapes = Object.entries({
    token_embd: [WIDTH, tokens.length],
    output_norm: [WIDTH],
    output: [WIDTH, tokens.length],
    "blk.0.attn_norm": [WIDTH],
    ...Object.fromEntries(["q", "k", "v", "output"].map((name) => [`blk.0.attn_${name}`, [WIDTH, WIDTH]])),
    "blk.0.ffn_norm": [WIDTH],
    "blk.0.ffn_gate": [WIDTH, FEED_FORWARD],
    "blk.0.ffn_up": [WIDTH, FEED_FORWARD],
    "blk.0.ffn_down": [FEED_FORWARD, WIDTH],
  });

  let seed = 1;
  const nextRandom = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2 ** 30 - 1;
  };
  let offset = 0;
  const tensors = shapes.map(([name, shape]) => {
    const weights = Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, shape[1] ? nextRandom : () => 1);
    // So that it writes only printable text.
    if (name === "output") weights.fill(0, 0, unprintable.length * WIDTH);
    const info = [encodeString(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
    offset += weights.byteLength;
    return { info, data: toBytes(weights) };
  });

  const counts = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(metadata.length)];
  const head = Buffer.concat([...counts, ...metadata.flatMap(encodeEntry), ...tensors.flatMap(({ info }) => info)]);
  const padded = Buffer.concat([head], Math.ceil(head.length / ALIGNMENT) * ALIGNMENT);
  return Buffer.concat([padded, ...tensors.map(({ data }) => data)]);
}
