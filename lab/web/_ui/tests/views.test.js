// The views of a query.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

const threeTables = "SELECT name, s.rowtime FROM products JOIN orders USING (productId) JOIN shipments s USING (orderId) WHERE units > 3";

flow("plan shows what was written, SQL as algebra, and the rows of any operator", {}, async (tab) => {
  await tab.see("#algebra pre", /π title \(σ .*book ⨯ author/s);
  await tab.see("#count", "3 rows");
  await tab.click("#algebra button", "Edit");
  await tab.see("#editor", "π title");
  await tab.gone("#algebra");
  await tab.click(".operator", "Product");
  await tab.see("#count", "45 rows");
  assert.deepEqual(await tab.texts("#rows th", /id$/), ["book.id", "author_id", "author.id"]);
  await tab.press("ArrowDown");
  await tab.see("#count", "9 rows");
  await tab.see("#rows td i", "NULL");
  await tab.press("ArrowRight");
  await tab.see("#count", "5 rows");

  const written = () => tab.page.$$eval("[data-key='As written'] .operator", (all) => all.map((operator) => operator.getAttribute("aria-label")));
  await tab.write("π author_id (σ publish_year / 10 > 181.5 (book))");
  await tab.see("#bags", "sets");
  await tab.see("#count", "4 rows");
  assert.deepEqual(await written(), ["Projection author_id", "Selection publish_year / 10 > 181.5", "book"]);
  await tab.write("π author_id, publish_year (book) ÷ π publish_year (σ id = 4 (book))");
  await tab.see("#count", "2 rows");
  assert.equal((await written())[0], "Division");
  await tab.click(".tools button", "Open ÷");
  await tab.gone(".operator", "Division");
  await tab.see("#count", "2 rows");
  await tab.write("σ author_id = 1 (π author_id (book))");
  await tab.see("#count", "1 row");
  assert.deepEqual(await written(), ["Selection author_id = 1", "Projection author_id", "book"]);
  await tab.click(".operator", "Projection");
  await tab.see("#count", "5 rows");
  await tab.write("SELECT author_id FROM book");
  await tab.see("#bags", "bags");

  const words = Array.from({ length: 60 }, (_, i) => `title <> '<b>word${i}</b>'`);
  await tab.write(`SELECT id FROM book WHERE title <> 'bell \x07 & ]]>' AND ${words.join(" AND ")}`);
  await tab.see(".operator text", "…");
  await tab.click(".menu summary");
  const picture = await tab.saved("Save as SVG");
  const lines = await tab.evaluate((text) =>
    [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("text")].map((line) => line.textContent).join(" "), picture);
  assert.match(lines, /'<b>word0<\/b>'.*'<b>word59<\/b>'/);
  assert.match(lines, /bell .* & \]\]>/);
  assert.doesNotMatch(lines, /…/);
  assert.equal(await tab.count("#view b, #rows b"), 0);
});

flow("derivation steps by any key, and scrolls to what changed", { link: { view: "derivation" }, size: [1024, 768] }, async (tab) => {
  const at = (step) => tab.see(".law h2", new RegExp(`^${step}\\. `));
  await at(1);
  for (const [focus, key, step] of [
    ["[data-key=After] .operator", "ArrowRight", 2], ["#tabs [aria-selected=true]", "ArrowDown", 3], ["#rows td", "PageUp", 2], ["#editor .cm-line", "PageDown", 3],
  ]) {
    await tab.click(focus);
    await tab.settled();
    await tab.press(key);
    await at(step);
  }
  await tab.page.focus("select");
  await tab.press("ArrowLeft");
  await tab.press("ArrowUp");
  await at(1);
  await tab.click("button", "Next");
  await at(2);
  assert.equal(await tab.count("[data-key=After] .changed"), 1);
  await tab.see("#count", "3 rows");
  await tab.click(".menu summary");
  assert.match(await tab.saved("Save as LaTeX"), /\\sigma/);
  assert.match(await tab.saved("All steps as LaTeX"), /\\begin\{align\*\}/);

  await tab.write(`SELECT b0.title FROM ${Array.from({ length: 12 }, (_, i) => `book b${i}`).join(", ")} WHERE b0.id = 1`);
  await tab.see("[data-key=After] .operator", "b11");
  await tab.click(".costs button", "push-filter", { nth: -1 });
  await tab.settled();
  const inFrame = (selector) => tab.page.$eval(`[data-key=After] ${selector}`, (element) => {
    const [box, frame] = [element, element.closest(".picture")].map((each) => each.getBoundingClientRect());
    return box.top >= frame.top && box.bottom <= frame.bottom && box.left >= frame.left && box.right <= frame.right;
  });
  await tab.until("the change to be in sight", () => inFrame(".changed"));
  assert.equal(await inFrame("svg"), false);
  await tab.click("[data-key=After] [aria-label='Show the whole plan']");
  assert.equal(await inFrame("svg"), true);
  await tab.click("[data-key=After] [aria-label='Zoom in']");
  assert.equal(await inFrame("svg"), false);
});

flow("hand has a goal, undo and redo, and reasons for refusals", { link: { view: "hand", q: "bags; σ author_id = author.id ∧ lname = 'Hugo' (book ⨯ author)" } }, async (tab) => {
  await tab.see("#goal[data-reached=false]", /Goal: cost \d/);
  await tab.click(".rule", "push-filter-into-join", { count: 2 });
  await tab.see(".law h2", "1. push-filter-into-join");
  await tab.see(".rule", "merge-filter-into-join");
  assert.equal(await tab.count(".costs button"), 2);
  await tab.click(".rule", "merge-filter-into-join");
  await tab.see("#goal[data-reached=true]", "Goal reached");
  await tab.press("u");
  await tab.see("#goal[data-reached=false]");
  await tab.reload();
  await tab.click("button", "Redo");
  await tab.see("#goal[data-reached=true]");
  await tab.click(".costs button", "As written");
  await tab.see(".law h2", "As written");
  await tab.click(".rule", "split-filter");
  await tab.see(".law h2", "1. split-filter");
  assert.equal(await tab.count(".costs button"), 2);

  await tab.write("bags; σ lname = 'Hugo' (book ⟕ author_id = author.id author)");
  await tab.see(".offers > .refused span", "pads with NULLs");
  await tab.click("[type=search]");
  await tab.type("commute join");
  await tab.see(".offers details[open] .refused", "This is a selection");
});

flow("orders stand side by side, under any cost model", { link: { q: threeTables } }, async (tab) => {
  await tab.press("Alt+4");
  await tab.see("#comparison", /Plan 2 costs [\d.]+ more than plan 1/);
  const orders = (await tab.texts(".costs button > :first-child")).map((label) => label.replace(/^\d+\. /, ""));
  assert.equal(new Set(orders).size, orders.length);
  await tab.click(".costs button", "", { nth: 2 });
  await tab.press("ArrowDown");
  await tab.see("[data-key='Plan 1'] .flow", "build");
  await tab.click("[data-key='Plan 4'] .operator", /Join.*cost \d/);
  await tab.see("#working", /Build \d/);
  await tab.see("#count", "5 rows");
  await tab.click(".tools button", "Pin");
  await tab.gone("[data-key='Plan 1']");
  await tab.press("ArrowDown");
  await tab.see("#comparison", /plan 4/i);

  await tab.select("[aria-label='Cost model']", "textbook");
  await tab.select("[aria-label='Buffer']", "3");
  await tab.see("#comparison", "pages");
  await tab.see(".flow", "inner");
  await tab.click(".switch button", "System R");
  await tab.see(".subsets tr", /^3\{products, orders, s\}/);
  assert.equal(await tab.count(".subsets tbody tr"), 6);
});

flow("equivalence proves and refutes, and dims for an edit", { link: { view: "equivalence", q: "SELECT count(*) FROM book" } }, async (tab) => {
  const isDim = () => tab.page.$eval(".verdict", (verdict) => getComputedStyle(verdict).opacity < 1);
  await tab.write("SELECT count(id) FROM book", "#other");
  await tab.see(".verdict b", /^proved/);
  assert.equal(await isDim(), false);
  await tab.fill("SELECT count(author_id) FROM book", "#other");
  assert.equal(await isDim(), true);
  await tab.press("Control+Enter");
  await tab.see(".verdict b", /^refuted/);
  assert.equal(await isDim(), false);
  await tab.see(".database td i", "NULL");
  await tab.write("SELECT count(*) + 0 * (SELECT id FROM book UNION ALL SELECT 1) FROM book", "#other");
  await tab.see("figure:has(pre)", /B fails.*more than one row/s);
  await tab.fill("π author_id (book)", "#other");
  await tab.write("SELECT author_id FROM book");
  await tab.see("#bags", "differ only in repeats");
});

flow("laws are refuted, mended, proved and applied", { link: { view: "laws", q: "bags; σ lname = 'Hugo' (book ⟕ author_id = author.id author)" } }, async (tab) => {
  await tab.write("law mine: σ[p](R) → σ[p](", "#law-editor");
  await tab.see(".refusal mark");
  await tab.see(".cm-lintPoint-error, .cm-lintRange-error");
  await tab.click(".catalogue button", "outer join below σ");
  await tab.see(".verdict b", /^refuted/);
  await tab.see(".card", /left side gives 1 row.*NULL/s);
  await tab.click(".mend", "if p rejects nulls of S");
  await tab.see(".verdict b", /^proved/);
  await tab.see("#law-editor", "if p rejects nulls of S");
  await tab.click("button", "Apply it by hand");
  await tab.click(".rule", "unpad");
  await tab.see(".law h2", "1. unpad");
  await tab.see("#count", "4 rows");
});
