// The views of a query.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

flow("derivation is the first thing shown, and steps by keyboard", {}, async (tab) => {
  await tab.see(".law h2", /^1\. /);
  for (const step of [2, 3]) {
    await tab.press("ArrowRight");
    await tab.see(".law h2", new RegExp(`^${step}\\. `));
  }
  await tab.reload();
  await tab.see(".law h2", /^3\. /);
  await tab.see("[data-key=Before] .changed");
  await tab.see("[data-key=After] .changed");
  await tab.see("#count", /^3 true/);
});

flow("plan gives the rows of any operator", { link: { view: "plan", q: "π title σ author_id = author.id (book ⨯ author)" } }, async (tab) => {
  await tab.click(".operator", "CrossJoin");
  await tab.see("#count", /^45 true/);
  await tab.press("f");
  await tab.gone("#editor");
  await tab.press("ArrowDown");
  await tab.see("#count", /^9 true/);
  await tab.see("#rows td i", "NULL");
  await tab.press("ArrowRight");
  await tab.see("#rows td", "Shelley");
});

flow("hand applies a rule, and undoes it", { link: { view: "hand" } }, async (tab) => {
  await tab.click(".operator", "Filter");
  await tab.click(".rule", "push-filter-into-join");
  await tab.see(".law h2", "1. push-filter-into-join");
  await tab.reload();
  await tab.see(".law h2", "1. push-filter-into-join");
  await tab.press("u");
  await tab.see(".hint", "Click an operator");
  await tab.click(".operator", "Filter");
  await tab.click(".rules summary");
  await tab.see(".rules details p", "fold-constants");
});

flow("orders have their costs", { link: { q: "SELECT name, s.rowtime FROM products JOIN orders USING (productId) JOIN shipments s USING (orderId)" } }, async (tab) => {
  await tab.press("Alt+4");
  await tab.click(".wide .costs button", "", { nth: 2 });
  await tab.see(".costs li:nth-child(3) [aria-current=true]");
  await tab.press("ArrowDown");
  await tab.see(".costs li:nth-child(4) [aria-current=true]", /⋈|×/);
  await tab.see("#count", /^8 true/);
});

flow("equivalence proves and refutes", { link: { view: "equivalence", q: "SELECT count(*) FROM book" } }, async (tab) => {
  await tab.write("SELECT count(id) FROM book", "#other");
  await tab.see("#verdict b", /^proved/);
  await tab.write("SELECT count(author_id) FROM book", "#other");
  await tab.see("#verdict b", /^refuted/);
  await tab.see("#database td i", "NULL");
  await tab.write("SELECT count(*) + 0 * (SELECT id FROM book UNION ALL SELECT 1) FROM book", "#other");
  await tab.see("figure:has(pre)", /B fails.*more than one row/s);
});

flow("export gives LaTeX", {}, async (tab) => {
  assert.match(await tab.saved("LaTeX"), /\\sigma/);
  assert.match(await tab.saved("All steps as LaTeX"), /^\\begin\{align\*\}/);
});

flow("zoom enlarges a plan, and fits all of it in its pane", {}, async (tab) => {
  await tab.write(`SELECT b0.title FROM ${Array.from({ length: 9 }, (_, i) => `book b${i}`).join(", ")} WHERE b0.id = b8.id`);
  await tab.see("[data-key=After] .operator", "b8");
  const overflows = () => tab.page.$eval("[data-key=After] .picture", (frame) => frame.scrollWidth > frame.clientWidth || frame.scrollHeight > frame.clientHeight);
  await tab.click("[data-key=After] [aria-label='Show the whole plan']");
  assert.equal(await overflows(), false);
  await tab.click("[data-key=After] [aria-label='Zoom in']");
  assert.equal(await overflows(), true);
});

flow("refusals say which side condition fails", {}, async (tab) => {
  await tab.write("bags; σ lname = 'Hugo' (book ⟕ author_id = author.id author)");
  await tab.press("Alt+3");
  await tab.click("[data-key=Plan] .operator", "Filter");
  await tab.click(".rules summary");
  await tab.see(".rules p", "pads with NULLs");
});
