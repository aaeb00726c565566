// Dropped files, and the list of tables.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

flow("file is dropped, and its names and values stay text", { args: [] }, async (tab) => {
  await tab.drop({ "pets.csv": "<u>name</u>,legs\n<u>cat</u>,4\n" });
  await tab.see("#schema summary", "pets");
  await tab.write("SELECT * FROM pets");
  await tab.see("#rows td", "<u>cat</u>");
  await tab.write(`SELECT "<u>name</u>" FROM pets`);
  await tab.see(".operator", "<u>name</u>");
  assert.equal(await tab.count("u"), 0);
  await tab.click(".menu summary");
  assert.match(await tab.saved("Save as SVG"), /^<svg [^>]*xmlns=.*&lt;u&gt;name/s);
});
