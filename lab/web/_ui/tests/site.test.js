// What only a static site does.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { flow } from "./harness/flow.js";

const cached = (tab) => tab.evaluate(async () => {
  const requests = (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url.split("/").at(-1));
  return navigator.serviceWorker.controller && requests.includes("index.html") && requests;
});

flow("site is small, sends nothing, works offline, and gives way to a new export", { only: "site", args: ["-d", "term.csv"], files: { "term.csv": "name\nspring\n" } }, async (tab) => {
  const { lab } = tab, files = readdirSync(lab.folder, { recursive: true }).filter((name) => name.includes("."));
  const size = files.reduce((sum, name) => sum + gzipSync(readFileSync(join(lab.folder, name)), { level: name.endsWith(".gz") ? 0 : 6 }).length, 0);
  assert.ok(size <= 8e6, `the site has ${size} bytes gzipped`);

  await tab.see("#rows td", "spring");
  const first = await tab.until("the site to be cached", () => cached(tab));
  await tab.drop({ "private.csv": "mark\n41\n" });
  await tab.see(".outcome", "added private");
  await tab.write("SELECT name, mark + 1 FROM term, private");
  await tab.see("#rows td", "42");

  lab.isUp = false;
  await tab.reload();
  await tab.see("#rows td", "42");

  lab.isUp = true;
  writeFileSync(join(lab.folder, "../term.csv"), "name\nautumn\n");
  await lab.exportAgain(["-d", "term.csv"]);
  await tab.reload();
  await tab.see("#rows td", "autumn");
  const course = first.find((name) => name.startsWith("course-"));
  await tab.until("the first export to leave the cache", async () => (await cached(tab)).includes(course) === false);
  lab.isUp = false;
  await tab.reload();
  await tab.see("#rows td", "autumn");

  const ownFile = /^GET \/[^?]*\/(|index\.html|rellab-offline\.js|(page|engine|course)-[0-9a-f]{16}[\w./-]+)$/;
  assert.deepEqual(lab.requests.filter((request) => !ownFile.test(request)), []);
});
