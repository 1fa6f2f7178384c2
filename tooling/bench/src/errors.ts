import { OcError } from "@oc/core";

export class BenchError extends OcError<"BENCH_USAGE" | "BENCH_UNAVAILABLE" | "BENCH_RUN_FAILED"> {}
