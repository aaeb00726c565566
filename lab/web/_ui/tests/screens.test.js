// Every view fits a phone, a projector and a laptop.
import assert from "node:assert/strict";
import { flow } from "./harness/flow.js";

const link = {
  q: "SELECT name, s.rowtime FROM products p, shipments s, orders o WHERE p.productId = o.productId AND o.orderId = s.orderId AND units > 3",
  b: "π name, rowtime (products ⨝ orders)",
  laws: "law unpad: σ[p](R ⟕[q] S) → σ[p](R ⋈[q] S)",
  view: "plan",
};

/** Runs in the page. It lists what needs panning, is cut off or is too small to read. */
function flaws(isPhone) {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const overflows = (element) => element.scrollWidth > element.clientWidth + 1;
  const isCut = (control) => {
    const box = control.getBoundingClientRect();
    const frame = control.closest(".pane, .side, .column, aside, header, section") ?? document.body;
    const { left, right } = frame.getBoundingClientRect();
    return box.left < left - 1 || box.right > Math.min(right, innerWidth) + 1 || (control.tagName === "BUTTON" && overflows(control));
  };
  const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  return [
    ...shown(isPhone || location.hash.includes("view=orders") ? "html, .picture" : "html").filter(overflows).map((element) => `pans: ${element.className || element.tagName}`),
    ...shown("button, select, summary").filter(isCut).map((control) => `cut off: ${control.textContent}`),
    ...shown("body :not(title, sub, option)").filter((element) => hasText(element) && sizeOf(element) < 12.5).map((element) => `small: ${element.textContent}`),
  ];
}

flow("screens of three sizes show each view whole", { link }, async (tab) => {
  for (const [width, height] of [[390, 844], [1024, 768], [1440, 900]]) {
    await tab.resize(width, height);
    const check = async (name) => {
      await tab.settled();
      // A plan is fitted in the frame after the one in which its room has changed.
      for (const _ of [1, 2, 3]) await tab.evaluate(() => new Promise(requestAnimationFrame));
      await tab.screenshot(`${width}-${name}`);
      assert.deepEqual(await tab.evaluate(flaws, width < 500), [], `${name} at ${width}`);
    };
    for (const view of await tab.texts("#tabs button")) {
      await tab.click("#tabs button", view);
      await check(view);
    }
    await tab.click("#tabs button", "Join orders");
    for (const panel of ["Tables", "Notation"]) {
      await tab.click("#switches button", panel);
      await check(panel);
      await tab.click("#switches button", panel);
    }
  }

  await tab.click("#tabs button", "Plan");
  await tab.see("#count");
  const box = (selector) => tab.page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
  const [before, { x, y, width }] = [await box("#rows"), await box("#divider")];
  await tab.page.mouse.move(Math.round(x + width / 2), Math.round(y + 5));
  await tab.page.mouse.down();
  await tab.page.mouse.move(Math.round(x + width / 2), Math.round(y - 145));
  await tab.page.mouse.up();
  assert.ok(Math.abs((await box("#rows")).height - before.height - 150) < 3);
  await tab.press("f");
  await tab.gone("#editor");
});
