const { OC_FAULTS, OC_FAULTS_SEED = "1" } = process.env;

export const seed: number = Number(OC_FAULTS_SEED);

/** Returns `short` under `OC_FAULTS=short`, which takes about 2 minutes in all, and otherwise `full`. */
export function selectByRunMode<T>(full: T, short: T): T {
  return OC_FAULTS === "short" ? short : full;
}

/** Returns a generator of integers below a bound, deterministic for each seed and `stream`. */
export function createRandom(stream: number): (below: number) => number {
  let drawn = 0;
  const { hash } = process.getBuiltinModule("node:crypto");
  return (below) => hash("sha256", `${seed}/${stream}/${drawn++}`, "buffer").readUInt32BE() % below;
}
