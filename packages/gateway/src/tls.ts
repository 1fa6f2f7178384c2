import { execFile } from "node:child_process";
import { generateKeyPairSync, X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createSecureContext, type SecureContextOptions } from "node:tls";
import { promisify } from "node:util";
import { assertResolved, type Config } from "@oc/config";
import { type Env, getErrorMessage, resolveUserPath } from "@oc/core";
import { readOrCreate } from "./private-files.ts";
import { createConfigError, getGatewayFilePath } from "./settings.ts";

export interface TlsSettings {
  certPath: string;
  keyPath: string;
  caPath?: string;
  autoGenerate: boolean;
}

/** Returns `gateway.tls` with its defaults and absolute paths, or `undefined` if TLS is not enabled. */
export function resolveTlsSettings(config: Config, stateDir: string, env: Env): TlsSettings | undefined {
  assertResolved(config, "gateway.tls.enabled");
  const { enabled, autoGenerate = true, certPath, keyPath, caPath } = config.gateway?.tls ?? {};
  if (!enabled) return undefined;
  assertResolved(config, "gateway.tls");
  const resolvePath = (path: string): string => resolveUserPath(path, env, stateDir);
  return {
    autoGenerate,
    certPath: resolvePath(certPath ?? getGatewayFilePath(stateDir, "tls-cert.pem")),
    keyPath: resolvePath(keyPath ?? getGatewayFilePath(stateDir, "tls-key.pem")),
    caPath: caPath && resolvePath(caPath),
  };
}

/** Whether the gateway will generate a certificate at start. It never completes or replaces an existing pair. */
export function needsCertificate({ autoGenerate, certPath, keyPath }: TlsSettings): boolean {
  return autoGenerate && !existsSync(certPath) && !existsSync(keyPath);
}

/** Generates a self-signed certificate for loopback with `openssl`, since Node.js cannot sign one. */
export async function generateCertificate({ certPath, keyPath }: TlsSettings): Promise<void> {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const subject = ["-subj", "/CN=oc-gateway", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1,IP:::1"];
  const runOpenssl = (...args: string[]) => promisify(execFile)("openssl", args);
  try {
    // Fails before the key is written: a key without its certificate would prevent the next attempt.
    await runOpenssl("version");
    await readOrCreate(keyPath, () => String(privateKey.export({ type: "pkcs8", format: "pem" })));
    const { stdout } = await runOpenssl("req", "-x509", "-days", "3650", "-key", keyPath, ...subject);
    await readOrCreate(certPath, () => stdout);
  } catch (error) {
    throw createConfigError(
      `gateway.tls.enabled is set, but no certificate could be generated (${getErrorMessage(error)}): install openssl, or set gateway.tls.certPath and gateway.tls.keyPath`,
    );
  }
}

/** Reads and validates the certificate and its key. Rejects with `GATEWAY_CONFIG_INVALID`. */
export async function readTlsFiles({ certPath, keyPath, caPath }: TlsSettings): Promise<SecureContextOptions> {
  try {
    const [cert, key, ca] = await Promise.all([certPath, keyPath, caPath].map((path) => path && readFile(path)));
    const options = { cert, key, ca, minVersion: "TLSv1.3" } as const;
    createSecureContext(options);
    return options;
  } catch (error) {
    throw createConfigError(
      `gateway.tls.enabled is set, but the files of gateway.tls.certPath, keyPath and caPath are unusable: ${getErrorMessage(error)}`,
    );
  }
}

/** Returns the SHA-256 fingerprint of the certificate that the gateway on this machine serves. */
export async function readFingerprint({ certPath }: TlsSettings): Promise<string> {
  try {
    return new X509Certificate(await readFile(certPath)).fingerprint256;
  } catch (error) {
    throw createConfigError(`Cannot read the certificate of gateway.tls.certPath: ${getErrorMessage(error)}`);
  }
}
