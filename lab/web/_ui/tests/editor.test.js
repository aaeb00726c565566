// The editor: its palette, completion and errors, and the reference beside it.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

const holds = (tab, text) => tab.until(`the text ${text}`, async () => (await tab.texts("#editor .cm-line")).join("\n") === text)
  .catch(async () => assert.equal((await tab.texts("#editor .cm-line")).join("\n"), text));

flow("palette and names build a query by clicks alone", {}, async (tab) => {
  const sign = (name) => tab.click(`#palette [aria-label='${name}']`);
  const name = (text) => tab.click("#schema button", new RegExp(`^${text}`));
  const table = (text) => tab.click("#schema button", new RegExp(`^${text}$`));
  await tab.fill("");
  await sign("Projection");
  await holds(tab, "π ‹columns› (‹relation›)");
  await name("title");
  await name("price");
  await sign("Selection");
  await name("lname");
  await tab.type(" = 'Hugo'");
  await holds(tab, "π title, price (σ lname = 'Hugo' (‹relation›))");
  await tab.click("#run");
  await tab.see("#view .hint", "Fill in ‹relation›");
  await table("book");
  await sign("Theta join");
  await tab.type("author_id = author.id");
  await table("author");
  await holds(tab, "π title, price (σ lname = 'Hugo' (book ⨝ author_id = author.id author))");
  await tab.click("#run");
  await tab.see("#count", "4 rows");

  // From the inside out, and with the keyboard.
  await tab.fill("Old = book");
  await sign("Selection");
  await tab.type("price");
  await sign("At most");
  await tab.type("9");
  await holds(tab, "Old = σ price ≤ 9 (book)");
  await tab.fill("");
  await sign("Union");
  await tab.type("{a}");
  await tab.press("Tab");
  await tab.type("{b}");
  await holds(tab, "{a} ∪ {b}");

  // SQL gets SQL's words, and is kept as a comment when the algebra begins.
  await tab.fill("SELECT title");
  await name("price");
  await tab.type(" FROM");
  await table("book");
  await tab.type(" WHERE true");
  await sign("And");
  await name("price");
  await sign("Selection");
  await holds(tab, "-- SELECT title, price FROM book WHERE true AND price\nσ ‹condition› (‹relation›)");
  await tab.click(".hole", "relation");
  await tab.type("depts");
  await tab.see("#editor .cm-line", "σ ‹condition› (depts)");
});

flow("completion follows the language, and an error is marked on its word", { link: { q: "book", view: "plan" } }, async (tab) => {
  await tab.fill("");
  await tab.type("SELECT tit");
  await tab.see(".cm-completionLabel", "title");
  await tab.gone(".cm-completionDetail", "function");
  await tab.press("Tab");
  await tab.type(" FROM book b union");
  await tab.see(".cm-completionLabel", "UNION");
  assert.equal(await tab.count(".cm-completionDetail", "∪"), 0);
  await tab.press("Enter");
  await tab.type("SELECT a.");
  await holds(tab, "SELECT title FROM book b union\nSELECT a.");

  await tab.fill("SELECT 1 FROM book b, author a WHERE ");
  await tab.type("a.");
  await tab.see(".cm-completionLabel", "lname");
  assert.equal(await tab.count(".cm-completionLabel", "title"), 0);

  await tab.fill("");
  await tab.type("sigm");
  await tab.click(".cm-completionLabel", /^sigma$/);
  await holds(tab, "σ ‹condition› (‹relation›)");

  await tab.write("σ title = '😀é' (book ⨝ yaer > 1 author)");
  await tab.see(".cm-lintRange-error", /^yaer$/);
  await tab.see("#error", 'no column "yaer"');
  assert.deepEqual(await tab.texts("#error mark"), ["yaer"]);
});

async function runsEveryExample(tab) {
  for (let i = 0; i < await tab.count(".example"); i++) {
    const link = await tab.url();
    await tab.evaluate((i) => document.querySelectorAll(".example")[i].click(), i);
    assert.notEqual(await tab.url(), link);
    await tab.settled();
    await tab.see("#count", /^[1-9]/);
  }
}

flow("reference has examples that run, and Back returns to unfinished work", {}, async (tab) => {
  await tab.fill("π title (unfinished");
  await tab.click(".example", "Books from after 1850");
  await tab.see("#count", "2 rows");
  await tab.back();
  await holds(tab, "π title (unfinished");
  await runsEveryExample(tab);
});

flow("reference has examples that run beside other data", { args: ["-d", "book.csv"], files: { "book.csv": "isbn\n1\n" }, only: "server" }, runsEveryExample);
