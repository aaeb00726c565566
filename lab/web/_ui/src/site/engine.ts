// The engine of a static site. It runs in a worker, on one request at a time.
//
// A worker that is computing takes no messages, so the only way to stop it is to end it. The next request
// then starts another, from the program that is already compiled, and loads the dropped files again.
import type { Listing } from "../data/source";
import type { Send } from "../transport";
import { KeptSources } from "./kept";
import { EngineWorker } from "./running";

/** The engine has a limit of its own, but cannot always look at the clock. */
const mostSeconds = 20, slackSeconds = 3;

async function fetched(path: string) {
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok) throw new Error(`${path} could not be fetched`);
  return response;
}

/** Few hosts compress WebAssembly, so it comes compressed. Some mark such a file, and the browser has then unpacked it already. */
async function compile(program: Response) {
  const [start, whole] = program.body!.tee(), reader = start.getReader(), gzipMark = 0x1f;
  const stream = (await reader.read()).value?.[0] === gzipMark ? whole.pipeThrough(new DecompressionStream("gzip")) : whole;
  void reader.cancel();
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "Content-Type": "application/wasm" } }));
}

export class SiteEngine {
  /** Whether the program is still being fetched or compiled. */
  isLoading = true;
  private readonly parts;
  private readonly kept = new KeptSources();
  private worker?: EngineWorker;
  private turn: Promise<unknown> = Promise.resolve();
  /** About how long a new start would take, in milliseconds. A request that another has superseded may run on for that long. */
  private grace = 0;

  /** The paths are those of the page's element meta[name=site]. */
  constructor({ engine, course, worker, offline }: DOMStringMap) {
    // The script is kept in memory, since a new export may take it from the host. A worker made of it also has the page's policy.
    const script = fetched(worker!).then(async (file) => URL.createObjectURL(new Blob([await file.text()], { type: "text/javascript" })));
    this.parts = Promise.all([fetched(engine!).then(compile), fetched(course!).then((file) => file.blob()), script]).catch((cause: Error) => {
      throw new Error(`The lab could not start. Reload the page, or try a newer browser. (${cause.message})`);
    });
    this.parts.then(() => {
      this.isLoading = false;
      // Only a secure origin has service workers. Elsewhere the site works, but not offline.
      return navigator.serviceWorker?.register(offline!, { updateViaCache: "none" }).then((registration) => registration.update());
    }).catch(() => {});
  }

  send: Send = (path, body, signal) => {
    const answer = this.turn.then(() => this.run(path, body, signal));
    this.turn = answer.catch(() => {});
    return answer;
  };

  private async start() {
    const [program, course, script] = await this.parts, begun = performance.now();
    const worker = new EngineWorker(script, program);
    try {
      await worker.ask("open", course);
      for (const { name, options, content } of await this.kept.all()) {
        const asked = content ? worker.ask(`file?${new URLSearchParams({ ...options, name })}`, content) : worker.ask("options", JSON.stringify({ name, options }));
        await asked.catch(async (error: Error) => {
          if (!worker.hasEnded) return; // The list of tables shows the file with its error.
          await this.kept.forget(name);
          throw new Error(`${name} could not be loaded again, and is no longer kept. ${error.message}`);
        });
      }
    } catch (error) {
      worker.end(error as Error);
      throw error;
    }
    this.grace = Math.max(500, performance.now() - begun);
    return worker;
  }

  private async run(path: string, body: string | Blob, signal: AbortSignal) {
    signal.throwIfAborted();
    if (!this.worker || this.worker.hasEnded) this.worker = await this.start();
    // A dropped file can be read only until it changes on the disk, so this keeps a copy.
    const worker = this.worker, content = body instanceof File ? new Blob([await body.arrayBuffer()]) : body;
    signal.throwIfAborted();
    const timers = [setTimeout(() => worker.end(new Error(`this takes longer than the limit of ${mostSeconds}s`)), (mostSeconds + slackSeconds) * 1000)];
    // A request that is superseded has the browser's own reason. One that the user has stopped ends at once.
    const abandon = () => timers.push(setTimeout(() => worker.end(signal.reason), signal.reason instanceof DOMException ? this.grace : 0));
    signal.addEventListener("abort", abandon);
    const begun = performance.now(), [outcome] = await Promise.allSettled([worker.ask(path, content)]);
    signal.removeEventListener("abort", abandon);
    timers.forEach(clearTimeout);
    const [endpoint, query] = path.split("?");
    if (endpoint === "file") this.grace += performance.now() - begun;
    if (["file", "options", "remove"].includes(endpoint) && !worker.hasEnded) {
      const { sources }: Listing = JSON.parse(await worker.ask("schema", "{}")), dropped = new URLSearchParams(query).get("name");
      // A file that fails is listed with its error, unless an earlier one of its name is loaded.
      const isTaken = outcome.status === "fulfilled" || sources.some(({ name, error }) => name === dropped && error);
      await this.kept.follow(sources, content instanceof Blob && isTaken ? { name: dropped!, content } : undefined);
    }
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }
}
