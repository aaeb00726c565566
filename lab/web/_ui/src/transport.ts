// Carries a request to the engine, and its answer back. The engine is the command's server, or in a static site a worker.
import { button, html } from "./dom";
import { SiteEngine } from "./site/engine";

/** Sends a request and returns its answer as JSON, or throws its error. */
export type Send = (path: string, body: string | Blob, signal: AbortSignal) => Promise<string>;

const toServer: Send = async (path, body, signal) => {
  const response = await fetch(`api/${path}`, { method: "POST", body, signal }).catch((cause: unknown) => {
    throw new Error("The server does not answer. Is rellab lab still running?", { cause });
  });
  if (!response.ok) throw new Error((await response.json()).message);
  return response.text();
};

const siteFiles = document.querySelector<HTMLMetaElement>("meta[name=site]")?.dataset;
const site = siteFiles && new SiteEngine(siteFiles);
document.getElementById("unserved")?.remove();

export const isStaticSite = Boolean(site);

/** The requests that are under way, with the times at which they were made. */
const pending = new Map<AbortController, number>();

const stop = button({ id: "stop" }, () => pending.forEach((_, request) => request.abort(new Error("Stopped. The tables are as they were."))), "Stop");
const activity = html("span"), working = html("p", { id: "pending", role: "status", hidden: "" }, activity, stop);
document.body.append(working);

/** Most answers come too soon for a sign of work to be more than a flicker. */
const quietTime = 700;

function showWork() {
  const isLoading = Boolean(site?.isLoading);
  working.hidden = ![...pending.values()].some((begun) => performance.now() - begun >= quietTime);
  activity.textContent = isLoading ? "Loading the engine…" : "Working…";
  stop.hidden = isLoading;
}

/** Posts to an endpoint and returns its answer, or throws its error. */
export async function post<Answer>(path: string, body: string | Blob, signal?: AbortSignal): Promise<Answer> {
  signal?.throwIfAborted();
  const request = new AbortController(), abort = () => request.abort(signal?.reason), watch = setInterval(showWork, quietTime / 2);
  signal?.addEventListener("abort", abort);
  pending.set(request, performance.now());
  try {
    const aborted = new Promise<never>((_, reject) => request.signal.addEventListener("abort", () => reject(request.signal.reason)));
    return JSON.parse(await Promise.race([aborted, (site?.send ?? toServer)(path, body, request.signal)]));
  } finally {
    signal?.removeEventListener("abort", abort);
    pending.delete(request);
    clearInterval(watch);
    showWork();
  }
}
