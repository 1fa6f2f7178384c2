import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkConnection } from "@oc/db";
import { openPostgres } from "@oc/db-postgres";
import {
  createTempDirectory,
  findExecutable,
  findFreePort,
  hasPostgres,
  postgres,
  reportMissingExecutable,
} from "@oc/test-kit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { getCounter, incrementCounter, schema } from "../../db/test/counters.ts";

const pgbouncer = findExecutable("pgbouncer", ["/usr/sbin"]);
if (!pgbouncer) reportMissingExecutable("PgBouncer", "apt-get install pgbouncer, or brew install pgbouncer");

function openTestDatabase(url, options?) {
  const db = openPostgres(url, options);
  onTestFinished(() => db.close());
  return db;
}

/** Starts PgBouncer in front of a new database. With `usesTls`, it requires TLS with a self-signed certificate. */
async function startPooler({ mode = "session", usesTls = false }) {
  const name = `pooled_${crypto.randomUUID().replaceAll("-", "")}`;
  await (await postgres.create()).sql(`create database ${name}`);
  const directory = createTempDirectory();
  const [port, serverPort] = [await findFreePort(), new URL(process.env.OC_TEST_POSTGRES_URL).port];
  const certificatePath = join(directory, "server.crt");
  const tlsSettings = [
    "client_tls_sslmode = require",
    "client_tls_key_file = server.key",
    "client_tls_cert_file = server.crt",
  ];
  if (usesTls) {
    const options =
      "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout server.key -out server.crt";
    execFileSync("openssl", ["req", ...options.split(" ")], { cwd: directory, stdio: "ignore" });
    chmodSync(join(directory, "server.key"), 0o644);
  }
  const settings = [
    `[databases]\n${name} = host=127.0.0.1 port=${serverPort} user=oc`,
    `[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir = ${directory}\nauth_type = any\npool_mode = ${mode}`,
    ...(usesTls ? tlsSettings : []),
  ];
  writeFileSync(join(directory, "pgbouncer.ini"), settings.join("\n"), { mode: 0o644 });
  chmodSync(directory, 0o777);
  const child = spawn(pgbouncer, [...(process.getuid() === 0 ? ["-u", "nobody"] : []), "pgbouncer.ini"], {
    cwd: directory,
  });
  onTestFinished(async () => void (child.kill("SIGKILL") && (await once(child, "exit"))));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  await vi.waitFor(() => expect(log).toContain("process up"), 10_000);
  return { url: `postgres://oc@127.0.0.1:${port}/${name}`, certificatePath, directory };
}

const findSetting = schema.query((db, { name }) =>
  db.selectFrom("pg_settings").select("setting").where("name", "=", name),
);
const getSetting = schema.read((name) => findSetting.first({ name }));

describe.skipIf(!hasPostgres || !pgbouncer)("through PgBouncer", () => {
  test("session mode serves transactions, timeouts and notifications", async () => {
    const { url } = await startPooler({});
    const [db, otherDb] = [openTestDatabase(url, { lockTimeoutMs: 1234 }), openTestDatabase(url)];
    await db.run(incrementCounter("n"));
    await Promise.all([db, otherDb, db, otherDb].map((host) => host.run(incrementCounter("n"))));
    expect(db.runSync(getCounter("n"))).toBe(5);
    expect(await db.run(getSetting("lock_timeout"))).toEqual({ setting: "1234" });

    const wake = vi.fn();
    otherDb.listen("topic", wake);
    await vi.waitFor(() => expect(wake).toHaveBeenCalledOnce(), 5000);
    db.notify("topic");
    await vi.waitFor(() => expect(wake).toHaveBeenCalledTimes(2), 5000);
  });

  test.each(["transaction", "statement"])("%s mode is refused by name, also by concurrent calls", async (mode) => {
    const db = openTestDatabase((await startPooler({ mode })).url);
    const errors = await Promise.all([1, 2, 3].map(() => db.run(incrementCounter("n")).catch((error) => error)));
    for (const error of errors)
      expect(error).toMatchObject({ code: "DB_OPEN_FAILED", message: expect.stringContaining("pool_mode = session") });
  });

  test("sslmode has its libpq meaning", async () => {
    const { url: tlsUrl, certificatePath, directory } = await startPooler({ usesTls: true });
    const plainUrl = process.env.OC_TEST_POSTGRES_URL;
    const tryConnection = (url, query) =>
      openTestDatabase(`${url}?${query}`)
        .run(checkConnection())
        .then(
          () => "connected",
          ({ message }) => message,
        );
    const root = `sslrootcert=${certificatePath}`;
    const cases = [
      [plainUrl, "sslmode=prefer", /^connected$/],
      [plainUrl, "sslmode=allow", /^connected$/],
      [plainUrl, "sslmode=require", /does not support SSL/],
      [plainUrl, "sslmode=verify", /sslmode must be one of/],
      [tlsUrl, "sslmode=disable", /SSL required/],
      [tlsUrl, "sslmode=allow", /^connected$/],
      [tlsUrl, "sslmode=prefer", /^connected$/],
      [tlsUrl, "sslmode=require", /^connected$/],
      [tlsUrl, "sslmode=verify-ca", /requires specifying a CA/],
      [tlsUrl, `sslmode=verify-ca&${root}`, /^connected$/],
      [tlsUrl, "sslmode=verify-full", /self-signed certificate/],
      [tlsUrl, "sslrootcert=system", /self-signed certificate/],
      [tlsUrl, "sslmode=require&sslrootcert=system", /requires sslmode=verify-full/],
      [tlsUrl, `sslmode=verify-full&${root}`, /does not match/],
      [tlsUrl.replace("127.0.0.1", "localhost"), `sslmode=verify-full&${root}`, /^connected$/],
    ];
    for (const [url, query, expected] of cases) expect(await tryConnection(url, query), query).toMatch(expected);

    expect(await tryConnection(tlsUrl, `sslmode=require&host=${directory}`)).toBe("connected");

    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("PGSSLROOTCERT", certificatePath);
    expect(await tryConnection(tlsUrl, "sslmode=verify-ca")).toBe("connected");
    const { url: untrustedUrl } = await startPooler({ usesTls: true });
    expect(await tryConnection(untrustedUrl, "sslmode=require")).toMatch(/self-signed certificate/);
  });
});
