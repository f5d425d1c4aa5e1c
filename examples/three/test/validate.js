// Runs the Khronos validator on each file named.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";

const { validateBytes } = createRequire(import.meta.url)("gltf-validator");

for (const file of process.argv.slice(2)) {
  const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
  const verdict = issues.numErrors ? "FAILED" : "ok";
  console.log(`${verdict.padEnd(8)}${basename(file)}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  for (const { severity, pointer, message } of issues.messages) {
    if (severity < 2) console.log(`          ${pointer}: ${message}`);
  }
  if (issues.numErrors) process.exitCode = 1;
}
