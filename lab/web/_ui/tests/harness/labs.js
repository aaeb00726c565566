// Serves the lab on loopback. A lab has its address, the entry to open first, and a function that stops it.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { promisify } from "node:util";

const rellab = process.env.RELLAB ?? "rellab";

async function server(args, cwd) {
  const command = spawn(rellab, ["lab", "--port", "0", ...args], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const [printed] = await Promise.race([once(command.stdout, "data"), once(command, "exit")]);
  const [entry, address, token] = String(printed).match(/(http\S+)\?token=(\w+)/);
  return { entry, address, token, stop: () => command.kill() };
}

const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/**
 * Exports a site, and serves it below a path as the plainest host would. Its lab also has `requests`, the methods and addresses that have come;
 * `isUp`, which is set to false to cut the connection; and `exportAgain`, which takes other flags.
 */
async function site(args, cwd) {
  const path = "/~teacher/data%20bases/", folder = join(cwd, "site");
  const exportAgain = (args) => promisify(execFile)(rellab, ["lab", "--export", folder, ...args], { cwd });
  await exportAgain(args);
  const host = createServer(async ({ method, url, socket }, response) => {
    if (!lab.isUp) return socket.destroy();
    lab.requests.push(`${method} ${url}`);
    const name = url.startsWith(path) ? url.slice(path.length) || "index.html" : "missing";
    const content = await readFile(join(folder, name)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(content);
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${host.address().port}${path}`;
  const lab = { entry: address, address, folder, requests: [], isUp: true, exportAgain, stop: () => host.close().closeAllConnections() };
  return lab;
}

export const labs = { server, site };
