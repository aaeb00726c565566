// Runs each flow in each browser against each kind of lab. These variables choose:
//
//   RELLAB       the command
//   BROWSERS     chromium, firefox or both, with a comma; CHROMIUM and FIREFOX name the programs
//   LABS         server, site or both
//   FLOWS        a pattern for the names of flows
//   SCREENSHOTS  a folder for a picture after each flow
//   PATIENCE     how many seconds to wait for the page
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { browsers } from "./browsers.js";
import { labs } from "./labs.js";
import { instrument, Tab } from "./tab.js";

const chosen = (variable, all) => process.env[variable]?.split(",") ?? Object.keys(all);
const work = mkdtempSync(join(tmpdir(), "rellab-flows")), started = new Map();

function shared(name, start) {
  if (!started.has(name)) started.set(name, start());
  return started.get(name);
}

after(async () => {
  await Promise.allSettled([...started.values()].map((each) => each.then((it) => it.close?.() ?? it.stop())));
  rmSync(work, { recursive: true });
});

/** Flows take turns in one tab, since a new one costs a new process. */
async function openTab(browserName) {
  const page = await (await shared(browserName, browsers[browserName])).newPage();
  await page.evaluateOnNewDocument(instrument);
  return page;
}

function startLab(kind, args = [], files = {}) {
  const folder = mkdtempSync(join(work, kind));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return labs[kind](args, folder);
}

/**
 * Declares a test that uses the page, which must raise no error, break no policy and ask no other host. The options are
 *
 *   link   the parameters of the address
 *   size   the window's width and height
 *   args   flags of rellab lab, which runs in a folder with files, an object from names to contents.
 *          A flow with args has a lab to itself, and a flow that changes the data must have one.
 *   only   the one kind of lab that the flow is about
 */
export function flow(name, { link, size = [1440, 900], args, files, only }, use) {
  if (!new RegExp(process.env.FLOWS ?? "").test(name)) return;
  for (const browserName of chosen("BROWSERS", browsers)) {
    for (const kind of chosen("LABS", labs).filter((each) => each === (only ?? each))) {
      test(`${name} (${browserName}, ${kind})`, async (t) => {
        const lab = await (args ? startLab(kind, args, files) : shared(kind, () => startLab(kind)));
        if (args) t.after(lab.stop);
        const page = await shared(`tab of ${browserName}`, () => openTab(browserName)), faults = [];
        const tab = new Tab(page, lab, `${name.split(/\W+/, 3).join("-")}-${browserName}-${kind}`);
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("request", (request) => /^(data|blob|about):/.test(request.url()) || request.url().startsWith(lab.address) || faults.push(request.url()));
        try {
          await tab.resize(...size);
          await tab.open(link);
          await use(tab);
        } finally {
          await tab.screenshot();
          await tab.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear())).catch(() => {});
          page.removeAllListeners("pageerror").removeAllListeners("request");
          await page.goto("about:blank");
        }
        assert.deepEqual(faults, []);
      });
    }
  }
}
