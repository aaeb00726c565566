// Starts the installed browsers. Puppeteer drives Chromium by its own protocol, and Firefox by WebDriver BiDi.
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import puppeteer from "puppeteer-core";

function installed(...names) {
  const paths = names.filter(Boolean).flatMap((name) => process.env.PATH.split(delimiter).map((folder) => resolve(folder, name)));
  return paths.find(existsSync) ?? names.at(-1);
}

export const browsers = {
  chromium: () => puppeteer.launch({
    executablePath: installed(process.env.CHROMIUM, "chromium"),
    // Each flow loads the engine anew, so optimizing it would cost more than it saves.
    args: ["--disable-gpu", "--disable-quic", "--disable-component-update", "--js-flags=--liftoff-only", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  }),
  firefox: () => puppeteer.launch({
    browser: "firefox",
    executablePath: installed(process.env.FIREFOX, "firefox-esr", "firefox"),
    // These save time on few cores.
    extraPrefsFirefox: { "javascript.options.wasm_optimizingjit": false, "dom.ipc.processPrelaunch.enabled": false, "ui.caretBlinkTime": 0, "layout.frame_rate": 20 },
  }),
};
