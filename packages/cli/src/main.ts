#!/usr/bin/env node
// The SQLite addon crashes an older Node, so the version is checked before anything else is imported.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`oc needs Node 26 or later, and this is ${process.versions.node}`);
  process.exit(1);
}

process.getBuiltinModule("node:module").enableCompileCache();
const { runProgram } = await import("./program.ts");
await runProgram(process.argv);
