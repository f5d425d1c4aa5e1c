// Draws each named scene's stencil export in headless Chromium, and compares it with `stencilfoot render --holes cap`
// and `stencilfoot portals`. The last scene needs a portal.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { stencilfoot, withPage } from "./browser.js";

const LEAST_AGREEMENT = 0.95;
// Stencil prints are separate shells, so where soft ones overlap the deepest shows and not the freshest.
const LEAST_WHERE_TRAMPLED = 0.9;
const TRAMPLED = ["farmyard.ron"];

await withPage(async ({ page, call, work }) => {
  const exported = join(work, "level.glb");
  for (const scene of process.argv.slice(2)) {
    stencilfoot("export", scene, "--holes", "stencil", "-o", exported);
    const bytes = readFileSync(exported);
    /** @type {{cameras: {name: string}[], animations?: {name: string}[]}} */
    const { cameras, animations = [] } = JSON.parse(bytes.toString("utf8", 20, 20 + bytes.readUInt32LE(12)));
    for (const { name } of cameras) {
      /** @type {{time: number, position: number[], hidden: string[], portals: Record<string, {state: string}>}[]} */
      const frames = JSON.parse(stencilfoot("portals", scene, "--camera", name, "--frames", "201", "--json")).frames;
      const expected = frames.map(({ portals, hidden }) => ({
        states: Object.fromEntries(Object.entries(portals).map(([portal, { state }]) => [portal, state])),
        hidden,
      }));
      assert.deepEqual(await call("sights", frames.map((frame) => frame.position)), expected, `${scene}: ${name}`);

      // On whole seconds the rail has keys, so both programs look from the same place.
      const hasRail = animations.some((rail) => rail.name === name);
      for (const time of hasRail ? [20, 60, 110].map((frame) => Math.floor(frames[frame].time)) : [0]) {
        for (const pass of ["depth", "stencil"]) {
          const options = ["--camera", name, "--time", `${time}`, "--size", "640x360", "--holes", "cap", "--pass", pass];
          stencilfoot("render", scene, ...options, "-o", join(work, `${pass}.exr`));
        }
        const counts = /** @type {Record<string, {all: number, wrong: number}>} */ (await call("compareDepth", { name, time }));
        const regions = Object.entries(counts).filter(([, { all }]) => all > 0);
        const least = TRAMPLED.includes(basename(scene)) ? LEAST_WHERE_TRAMPLED : LEAST_AGREEMENT;
        const passes = regions.every(([, { all, wrong }]) => wrong <= all * (1 - least));
        const shares = regions.map(([region, { all, wrong }]) => `${region} ${(100 - (100 * wrong) / all).toFixed(2)}% of ${all}`);
        console.log(`${(passes ? "ok" : "FAILED").padEnd(8)}${basename(scene)}, ${name} at ${time} s: ${shares.join(", ")}`);
        if (!passes) process.exitCode = 1;
      }
    }
  }

  await page.setInputFiles("input", exported);
  await page.waitForFunction(() => /: (clear|blocked|far|behind)/.test(document.querySelector("output")?.value ?? ""));
  console.log("ok      the page opens the last export and shows its portals' states");
});
