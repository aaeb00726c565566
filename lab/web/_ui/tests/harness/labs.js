// Serves the lab on loopback. A lab has its address, the entry to open first, and a function that stops it.
import { spawn } from "node:child_process";
import { once } from "node:events";

const rellab = process.env.RELLAB ?? "rellab";

async function server(args, cwd) {
  const command = spawn(rellab, ["lab", "--port", "0", ...args], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const [printed] = await Promise.race([once(command.stdout, "data"), once(command, "exit")]);
  const [entry, address, token] = String(printed).match(/(http\S+)\?token=(\w+)/);
  return { entry, address, token, stop: () => command.kill() };
}

export const labs = { server };
