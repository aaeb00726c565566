// The dropped files and their options, kept for the next worker and, in the browser's own storage, for the next visit.
import type { Source } from "../data/source";

/** The lab's own data has no name and no content, but may have options. */
interface Kept { name: string; options: Record<string, string>; content?: Blob; added: number }

function outcomeOf<Value>(request: IDBRequest<Value>) {
  return new Promise<Value>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Each site on a host has a database to itself. */
async function openDatabase() {
  const request = indexedDB.open(`rellab ${new URL(".", location.href).pathname}`);
  request.onupgradeneeded = () => request.result.createObjectStore("sources", { keyPath: "name" });
  return outcomeOf(request);
}

export class KeptSources {
  private readonly database = openDatabase();
  private readonly sources = this.stored<Kept[]>((store) => store.getAll()).then((all) => new Map(all?.map((each) => [each.name, each])));

  /** A browser may refuse to store anything. The files then last as long as the page. */
  private stored<Value>(use: (store: IDBObjectStore) => IDBRequest<Value>) {
    return this.database.then((database) => outcomeOf(use(database.transaction("sources", "readwrite").objectStore("sources")))).catch(() => undefined);
  }

  async all() {
    return [...(await this.sources).values()].sort((a, b) => a.added - b.added);
  }

  async forget(name: string) {
    (await this.sources).delete(name);
    await this.stored((store) => store.delete(name));
  }

  /** Keeps just what the engine now has. The content of a file is known from when it was dropped. */
  async follow(now: Source[], dropped?: { name: string; content: Blob }) {
    const sources = await this.sources;
    for (const name of sources.keys()) {
      if (!now.some((source) => source.name === name)) await this.forget(name);
    }
    for (const { name, options } of now) {
      const old = sources.get(name), content = dropped?.name === name ? dropped.content : old?.content;
      if (content === old?.content && JSON.stringify(options) === JSON.stringify(old?.options ?? {})) continue;
      const kept = { name, options, content, added: old?.added ?? Date.now() };
      sources.set(name, kept);
      await this.stored((store) => store.put(kept));
    }
  }
}
