import { describeEngines } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { set } from "./counters.ts";

describeEngines((engine) => {
  test("notify wakes local and remote listeners, also after a lost connection", async () => {
    const database = await engine.create();
    const writer = database.open();
    const reader = database.open();
    const localListener = vi.fn();
    const remoteListener = vi.fn();
    const removedListener = vi.fn();
    await writer.run(set("n", 0));
    writer.listen("mail", localListener);
    reader.listen("mail", remoteListener);
    reader.listen("mail", removedListener)();
    const expectBothNotified = async (trigger) => {
      for (const listener of [localListener, remoteListener]) listener.mockClear();
      await trigger();
      await vi.waitFor(
        () => expect([localListener, remoteListener].every(({ mock }) => mock.calls.length > 0)).toBe(true),
        10_000,
      );
    };
    const createWriteTrigger = (value) => () => writer.run(set("n", value)).then(() => writer.notify("mail"));

    await expectBothNotified(() => {});
    await expectBothNotified(createWriteTrigger(1));
    if (engine.name === "postgres") {
      await expectBothNotified(() =>
        database.sql("select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'oc listener'"),
      );
    }
    await expectBothNotified(createWriteTrigger(2));
    expect(removedListener).not.toHaveBeenCalled();
  });
});
