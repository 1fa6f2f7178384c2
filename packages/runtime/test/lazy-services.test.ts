import { execFile } from "node:child_process";
import { inspect, promisify } from "node:util";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";

test("inspecting a service that has not been used shows its members", async () => {
  await using runtime = createRuntime({ stateDir: createTempDirectory() });
  expect(inspect(runtime.forPlugin({ id: "plugin" }).tasks)).toContain("managedFlows");
});

test("the first use of a service succeeds while the program imports its package", async () => {
  const script = `
    import { createRuntime } from "@oc/runtime";
    await using runtime = createRuntime({ stateDir: process.argv[1] });
    const imports = Promise.all([import("@oc/media"), import("@oc/task-flow")]);
    const { media, tasks } = runtime.forPlugin({ id: "plugin" });
    console.log(typeof media.detectMime, typeof tasks.managedFlows, (await imports).length);`;
  const args = ["--conditions=@oc/source", "--input-type=module", "--eval", script, createTempDirectory()];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname });
  expect(stdout).toBe("function object 2\n");
});
