// A browser's tab with the lab in it, and what a user does there.
import { setTimeout as sleep } from "node:timers/promises";

const patience = Number(process.env.PATIENCE ?? 30) * 1000;

/** Runs in the page. It returns the visible elements of a selector whose text has a string or matches a pattern. */
function visible(selector, text, flags) {
  const matches = (content) => (flags === undefined ? content.includes(text) : new RegExp(text, flags).test(content));
  return [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility() && matches(element.textContent.trim()));
}

/** Runs in the page. It returns what a function gives, as soon as that is true, or after a second. */
async function soon(probe) {
  for (const end = performance.now() + 1000; ; await new Promise((resolve) => setTimeout(resolve, 20))) {
    const found = probe();
    if (found || performance.now() > end) return found;
  }
}

const visibleCall = (selector, text = "") =>
  `(${visible})(...${JSON.stringify(text instanceof RegExp ? [selector, text.source, text.flags] : [selector, text])})`;

/** Runs before the page's own scripts. It keeps what is saved, and turns a breach of the page's policy into an error. */
export function instrument() {
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => create((window.lastBlob = blob));
  const click = HTMLAnchorElement.prototype.click;
  HTMLAnchorElement.prototype.click = function () {
    if (this.download) window.lastSaved = window.lastBlob;
    else click.call(this);
  };
  document.addEventListener("securitypolicyviolation", (event) => reportError(new Error(`${event.violatedDirective} forbids ${event.blockedURI}`)));
}

export class Tab {
  /** page is Puppeteer's, for all that is not here. lab is what serves it. */
  constructor(page, lab, name) {
    Object.assign(this, { page, lab, name });
  }

  /** Loads the page anew, with a link's parameters, and waits for its view. */
  async open(link = {}) {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(`${this.lab.entry}#${new URLSearchParams(link)}`);
    await this.settled();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  settled = () => this.untilInPage("the view", `document.querySelector("#view")?.ariaBusy === "false"`);
  evaluate = (script, ...args) => this.page.evaluate(script, ...args);
  url = () => this.evaluate(() => location.href);
  back = () => this.evaluate(() => history.back());
  forward = () => this.evaluate(() => history.forward());
  resize = (width, height) => this.page.setViewport({ width, height });

  /** Waits until a function gives something true, and returns that. */
  async until(what, probe) {
    let failure;
    for (const end = Date.now() + patience; Date.now() < end; await sleep(25)) {
      const found = await probe().catch((error) => void (failure = error));
      if (found) return found;
    }
    const shown = await this.texts("[role=alert]").catch(() => []);
    throw new Error(`waited in vain for ${what} ${shown.join("\n")}`, { cause: failure });
  }

  /** Waits for an expression. It is tried within the page, where trying costs far less than a message to the browser. */
  untilInPage = (what, expression) => this.until(what, () => this.evaluate(`(${soon})(() => ${expression})`));

  /** These take a selector, and perhaps a string or a pattern that the element's text must have. They count only visible elements. */
  texts = (selector, text) => this.evaluate(`${visibleCall(selector, text)}.map((element) => element.textContent.trim())`);
  count = async (selector, text) => (await this.texts(selector, text)).length;
  see = (selector, text) => this.untilInPage(`${selector} ${text ?? ""}`, `${visibleCall(selector, text)}.length`);
  gone = (selector, text) => this.untilInPage(`no ${selector} ${text ?? ""}`, `!${visibleCall(selector, text)}.length`);

  /** Clicks with the mouse. The option nth chooses among the elements, from the end if it is negative, and count 2 is a double click. */
  async click(selector, text, { nth = 0, count = 1 } = {}) {
    const [x, y] = await this.untilInPage(`${selector} ${text ?? ""} to be clickable`, `(${(element) => {
      element?.scrollIntoView({ block: "nearest", inline: "nearest" });
      const box = element?.getBoundingClientRect(), middle = box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
      return middle && !element.disabled && element.contains(document.elementFromPoint(...middle)) && middle;
    }})(${visibleCall(selector, text)}.at(${nth}))`);
    await this.page.mouse.click(x, y, { count });
  }

  /** Chooses the option with a value in a list. */
  async select(selector, value) {
    await this.see(selector);
    await this.page.select(selector, value);
  }

  /** Presses a key, such as "u" or "Control+Enter". */
  async press(keys) {
    const held = keys.split(/\+(?!$)/), key = held.pop();
    for (const each of held) await this.page.keyboard.down(each);
    await this.page.keyboard.press(key);
    for (const each of held) await this.page.keyboard.up(each);
  }

  type = (text) => this.page.keyboard.type(text);

  /** Replaces an editor's text, and leaves the cursor at its end. */
  async fill(text, editor = "#editor") {
    await this.see(`${editor} .cm-content`);
    await this.page.focus(`${editor} .cm-content`);
    await this.press("Control+a");
    await this.press("Backspace");
    await this.evaluate((text) => {
      const paste = Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData: { getData: () => text } });
      document.activeElement.dispatchEvent(paste);
    }, text);
  }

  /** Replaces an editor's text, and runs it. */
  async write(text, editor) {
    await this.fill(text, editor);
    await this.press("Control+Enter");
  }

  /** Clicks the last button with a label, and returns the text of the file that it saves. */
  async saved(label) {
    await this.evaluate(() => delete window.lastSaved);
    await this.click("button", new RegExp(`^${label}$`), { nth: -1 });
    return this.until(`the file of ${label}`, () => this.evaluate(() => window.lastSaved?.text()));
  }

  /** Drops files on the page. They are given as an object from names to texts or buffers. */
  drop = (files) => this.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], name));
    const event = Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer });
    (document.querySelector("#editor .cm-content") ?? document.body).dispatchEvent(event);
  }, Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]));

  /** Saves a picture on a phone and on a projector, and checks that neither can be panned sideways. */
  async onScreens(label) {
    const before = this.page.viewport();
    for (const [width, height] of [[390, 844], [1024, 768]]) {
      await this.resize(width, height);
      await this.until(`${label} to fit ${width} px`, () => this.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      await this.screenshot(`${label}-${width}`);
    }
    await this.resize(before.width, before.height);
  }

  /** Saves a picture, if SCREENSHOTS names a folder. */
  async screenshot(label = "end") {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: `${process.env.SCREENSHOTS}/${this.name}-${label}.png` });
  }
}
