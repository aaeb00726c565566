// The service worker of a static site, which lets it work offline. An export puts the list of the site's files before it,
// so a new export is a new service worker. Each of those files has a digest in its name, and never changes.

declare const siteFiles: string[];
declare const registration: ServiceWorkerRegistration;
declare const clients: { claim(): Promise<void> };
declare function skipWaiting(): Promise<void>;

interface WorkerEvent { request: Request; waitUntil(work: Promise<unknown>): void; respondWith(response: Promise<Response>): void }

const on = (name: string, handle: (event: WorkerEvent) => void) => addEventListener(name, handle as unknown as EventListener);
const index = "index.html";

/** Each site on a host has a cache to itself. */
const openCache = () => caches.open(`rellab ${registration.scope}`);
const pathOf = ({ url }: Request) => url.slice(registration.scope.length).replace(/[?#].*/s, "");

/** The page is kept last, so the one in the cache always has all its files. */
async function keepSite() {
  const cache = await openCache();
  await Promise.all(siteFiles.map(async (file) => (await cache.match(file)) ?? cache.add(file)));
  const page = await (await fetch(index, { cache: "no-cache" })).text();
  const named = new Set(page.match(/(page|engine|course)-[0-9a-f]{16}/g));
  if (!siteFiles.every((file) => named.has(file.split(/[./]/)[0]))) throw new Error("the host has the page of another export");
  await cache.put(index, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await skipWaiting();
}

async function forgetOlderFiles() {
  const cache = await openCache();
  for (const request of await cache.keys()) {
    if (![index, ...siteFiles].includes(pathOf(request))) await cache.delete(request);
  }
  await clients.claim();
}

/** The host is asked first, so a new export shows at once. The cache answers if the host fails or is slow. */
async function page(request: Request) {
  const patience = 3000, fresh = fetch(request, { cache: "no-cache" });
  const soon = await Promise.race([fresh.catch(() => undefined), new Promise<undefined>((resolve) => setTimeout(resolve, patience))]);
  return soon && soon.status < 500 ? soon : ((await (await openCache()).match(index)) ?? fresh);
}

on("install", (event) => event.waitUntil(keepSite()));
on("activate", (event) => event.waitUntil(forgetOlderFiles()));
on("fetch", (event) => {
  const { request } = event, path = pathOf(request);
  if (request.method !== "GET" || !request.url.startsWith(registration.scope)) return;
  if (path === "" || path === index) event.respondWith(page(request));
  else if (siteFiles.includes(path)) event.respondWith(openCache().then(async (cache) => (await cache.match(path)) ?? fetch(request)));
});

export {};
