// Draws a scene's decal export with nothing but three.js's own loader, and compares it with `stencilfoot render`.
// Usage: decals.js SCENE PICTURE

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { stencilfoot, withPage } from "./browser.js";

const LEAST_LIKENESS = 0.7;
const [scene, picture] = process.argv.slice(2);

await withPage(async ({ call, work }) => {
  stencilfoot("export", scene, "--holes", "decals", "-o", join(work, "level.glb"));
  stencilfoot("render", scene, "--size", "640x360", "-o", join(work, "ours.png"));
  const { likeness, png } = /** @type {{likeness: number, png: string}} */ (await call("compareDecals", null));
  writeFileSync(picture, Buffer.from(png.split(",")[1], "base64"));
  const passes = likeness > LEAST_LIKENESS;
  console.log(`${(passes ? "ok" : "FAILED").padEnd(8)}decals correlate with our picture by ${likeness.toFixed(2)}`);
  if (!passes) process.exitCode = 1;
});
