// Back, Forward, reloads and links lose nothing.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

flow("history walks through queries, views and steps, and keeps drafts", {}, async (tab) => {
  const stops = [["#algebra"], [".law h2", /^1\. /], [".law h2", /^2\. /], ["#rows td", "Marketing"]];
  await tab.click("#tabs button", "Derivation");
  await tab.click("button", "Next");
  await tab.see(...stops[2]);
  await tab.write("TABLE depts");
  await tab.see(...stops[3]);
  for (const stop of stops.slice(0, -1).reverse()) {
    await tab.back();
    await tab.see(...stop);
    await tab.see("#editor", "Hugo");
  }
  for (const stop of stops.slice(1)) {
    await tab.forward();
    await tab.see(...stop);
  }
  await tab.fill("SELECT not run yet");
  await tab.reload();
  await tab.see("#editor", "SELECT not run yet");
  await tab.see(".stale #rows td", "Marketing");
});

// This link was made by the first release.
const link = {
  q: "π title σ publish_year > 1850 (book ⨝ author_id = author.id author)", view: "hand", engine: "textbook", step: "1", move: "push-filter-into-join.2",
};

flow("edit keeps a derivation by hand, here one from an old link", { link }, async (tab) => {
  await tab.see(".law h2", "1. push-filter-into-join");
  await tab.write(link.q.replace("1850", "1870"));
  await tab.see(".shelf", "1 step by hand");
  await tab.click(".shelf button", "Take the same steps here");
  await tab.see(".law h2", "1. push-filter-into-join");
  await tab.see("#count", "1 row");

  await tab.fill("book");
  await tab.click("#tabs button", "Plan");
  await tab.click("#notice button", "Take the same steps here");
  await tab.see("#stopped", "Step 1 cannot be taken");
  await tab.back();
  await tab.click("#tabs button", "By hand");
  await tab.click(".shelf button", "Return to that query");
  await tab.see(".law h2", "1. push-filter-into-join");
  assert.match((await tab.texts("#editor .cm-line"))[0], /1870/);

  // Such a link may name a step or an order that there no longer is.
  await tab.evaluate((q) => (location.hash = new URLSearchParams({ q, view: "derivation", step: 99, order: 99 })), link.q);
  await tab.see(".costs li:last-child [aria-current=true]");
  await tab.see("[data-key=After]");
  await tab.click("#tabs button", "Join orders");
  await tab.see("#comparison", "the only plan");
});
