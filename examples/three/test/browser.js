// Opens the example in headless Chromium. STENCILFOOT names the binary, and CHROMIUM the browser.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { chromium } from "playwright-core";

export const stencilfoot = (/** @type {string[]} */ ...words) =>
  execFileSync(process.env.STENCILFOOT ?? "stencilfoot", words, { encoding: "utf8" });

/**
 * @typedef {object} Session
 * @property {import("playwright-core").Page} page
 * @property {(name: string, argument: unknown) => Promise<unknown>} call Runs a function of page.js there.
 * @property {string} work A folder, which the page has as /files.
 */

/** @param {(session: Session) => Promise<void>} use */
export async function withPage(use) {
  const work = mkdtempSync(join(tmpdir(), "stencilfoot-"));
  const browser = await chromium.launch({
    executablePath: execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 640, height: 360 } });
    page.setDefaultTimeout(180_000);
    await page.route("http://localhost/**", (route) => {
      const { pathname } = new URL(route.request().url());
      const path = pathname.startsWith("/files/") ? join(work, basename(pathname)) : join(import.meta.dirname, "..", pathname);
      return route.fulfill({ path });
    });
    await page.goto("http://localhost/index.html");
    const call = (/** @type {string} */ name, /** @type {unknown} */ argument) =>
      page.evaluate(`import("/test/page.js").then((page) => page.${name}(${JSON.stringify(argument)}))`);
    await use({ page, call, work });
  } finally {
    await browser.close();
    rmSync(work, { recursive: true });
  }
}
