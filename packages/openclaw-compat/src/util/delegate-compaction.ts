import type { ContextEngine } from "@oc/plugin-sdk";

type Compact = NonNullable<ContextEngine["compact"]>;

/** Runs the built-in compaction for a context engine. `params` are those that its `compact` received. */
export async function delegateCompactionToRuntime(
  params: Parameters<Compact>[0],
): Promise<Awaited<ReturnType<Compact>>> {
  const reason = "delegateCompactionToRuntime requires the params.runtimeContext that the engine's compact received";
  return params?.runtimeContext?.delegateCompaction?.(params) ?? { ok: false, compacted: false, reason };
}
