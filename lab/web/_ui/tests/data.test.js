// Dropped files, and the list of tables.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

const dump = "CREATE TABLE `item` (`id` int NOT NULL AUTO_INCREMENT, `name` varchar(20), PRIMARY KEY (`id`)) ENGINE=InnoDB;\nCREATE VIEW pens AS SELECT * FROM item WHERE name = 'pen';\n";
const dataset = "group: First, small\nR = { a\n1 }\n\ngroup: Second\nR = { a\n1\n2\n3 }\nS = { b\n7 }\n";

flow("data is dropped, given options, told from the sample, and removed", { args: [] }, async (tab) => {
  await tab.drop({
    "dates.csv": Buffer.from(`day,word\n${"01/02/2024,\x94\x4c\n03/04/2024,\x8c\xa2\n".repeat(3000)}`, "latin1"),
    "pets.csv": "<u>name</u>,legs\n<u>cat</u>,4\n",
    "rows.sql": "INSERT INTO item (name) VALUES ('ink'), ('pen');",
    "shop.sql": dump,
    "course.txt": dataset,
    "author.csv": "id,lname\n77,Sand\n",
    "photo.png": Buffer.from([0x89, 0x50, 0, 0xff]),
    "query.sql": "-- Create a list.\nSELECT * FROM pets",
  });
  await tab.see(".outcome.fault", /^dates\.csv.*(date_format|encoding)/);
  await tab.see(".outcome.fault", /^photo\.png: /);
  assert.deepEqual((await tab.texts(".outcome:not(.fault)")).map((text) => text.split(". ")[0]), [
    "pets.csv: added pets.", "rows.sql: added item, pens.", "shop.sql: loaded", "course.txt: added R.", "author.csv: added author", "query.sql: opened in the editor",
  ]);
  await tab.see("#rows td", "<u>cat</u>");
  await tab.see(".source[data-kind=own]", /^Sample data(?!.*(pets|lname)).*book/s);
  await tab.onScreens("outcomes");

  await tab.click(".outcome button", "Options");
  await tab.click("[name=encoding]");
  await tab.type("shift_jis");
  await tab.click("[name=date_format]");
  await tab.type("DD");
  await tab.press("Enter");
  await tab.see("#options .refusal", "a date format has");
  await tab.onScreens("options");
  await tab.type("/MM/YYYY");
  await tab.press("Enter");
  await tab.gone("#options");
  await tab.write("SELECT day || word || count(*) FROM dates, pens GROUP BY day, word");
  await tab.see("#rows td", "2024-04-03犬3000");

  await tab.write("TABLE R");
  await tab.see("#count", /^1 /);
  await tab.select(".source select", "Second");
  await tab.see("#count", /^3 /);
  await tab.reload();
  await tab.see("#count", /^3 /);

  await tab.write("SELECT lname, day FROM author, dates");
  await tab.see("#rows td", "Sand");
  await tab.click("[aria-label='Remove author.csv']");
  await tab.see("#rows td", "Hugo");
  await tab.click("[aria-label='Remove Sample data']");
  await tab.see("#error", 'no table "author"');
  await tab.click("[aria-label='Restore Sample data']");
  await tab.see("#rows td", "Hugo");

  await tab.write(`SELECT "<u>name</u>" FROM pets`);
  await tab.see(".operator", "<u>name</u>");
  assert.equal(await tab.count("u"), 0);
  await tab.click(".menu summary");
  assert.match(await tab.saved("Save as SVG"), /^<svg [^>]*xmlns=.*&lt;u&gt;name/s);

  await tab.write("SELECT sum(x * y % 7) FROM range(1000000) a(x), range(1000000) b(y)");
  await tab.click("#stop");
  await tab.see(".refusal, #error", "Stopped");
  await tab.write("SELECT max(day) FROM dates, pens, S");
  await tab.see("#rows td", "2024-04-03");
});
