// Runs the flows of the topics that are named, as in "npm test -- editor views", or else of all. One process runs them, so they share the browsers.
import { readdirSync } from "node:fs";

const folder = new URL("../", import.meta.url), named = process.argv.slice(2).map((topic) => `${topic}.test.js`);
const files = named.length ? named : readdirSync(folder).filter((name) => name.endsWith(".test.js"));
await import(`data:text/javascript,${encodeURIComponent(files.map((name) => `import "${new URL(name, folder)}";`).join(""))}`);
