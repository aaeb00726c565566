// A file system in memory. Go on WebAssembly reaches files through the globals fs, process and path, as Node.js has them.

/** A file has the first `size` of its bytes. A folder has none. */
interface Entry { bytes?: Uint8Array; size: number; number: number; changed: number }

const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };
const workingFolder = "/course";

/** What a query spills is in memory too, so the files together have a bound. */
const mostBytes = 1 << 30;

function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

function resolve(path: string) {
  const parts: string[] = [];
  for (const part of (path.startsWith("/") ? path : `${workingFolder}/${path}`).split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

const parentOf = (path: string) => resolve(`${path}/..`);

function statusOf({ bytes, size, number, changed }: Entry) {
  const mode = bytes ? 0o100644 : 0o40755, times = { atimeMs: changed, mtimeMs: changed, ctimeMs: changed };
  return { ...times, dev: 1, ino: number, mode, nlink: 1, uid: 0, gid: 0, rdev: 0, size, blksize: 4096, blocks: 0, isDirectory: () => !bytes };
}

/** Returns the globals. What is written to standard output or error goes to print. */
export function memoryFiles(print: (text: string) => void) {
  let last = 2; // Entries and descriptors are numbered after the standard streams.
  const newEntry = (bytes?: Uint8Array): Entry => ({ bytes, size: 0, number: ++last, changed: Date.now() });
  const entries = new Map(["/", "/tmp", workingFolder].map((path) => [path, newEntry()]));
  const opened = new Map<number, { entry: Entry; at: number; appends: boolean }>();

  const find = (path: string) => entries.get(resolve(path)) ?? fail("ENOENT");
  const descriptor = (fd: number) => opened.get(fd) ?? fail("EBADF");
  const within = (path: string) => [...entries.keys()].filter((other) => other !== "/" && parentOf(other) === resolve(path));
  const create = (path: string, bytes?: Uint8Array) => {
    if (entries.has(resolve(path))) fail("EEXIST");
    if (find(parentOf(path)).bytes) fail("ENOTDIR");
    entries.set(resolve(path), newEntry(bytes));
  };
  const allocate = (size: number) => {
    const live = new Set([...entries.values(), ...[...opened.values()].map(({ entry }) => entry)]);
    return [...live].reduce((sum, { bytes }) => sum + (bytes?.length ?? 0), size) > mostBytes ? fail("ENOSPC") : new Uint8Array(size);
  };

  const calls = {
    open(path: string, flags: number) {
      if (flags & constants.O_CREAT && (flags & constants.O_EXCL || !entries.has(resolve(path)))) create(path, new Uint8Array());
      const entry = find(path);
      if (flags & constants.O_DIRECTORY && entry.bytes) fail("ENOTDIR");
      if (flags & constants.O_TRUNC) Object.assign(entry, newEntry(entry.bytes ? new Uint8Array() : fail("EISDIR")));
      opened.set(++last, { entry, at: 0, appends: Boolean(flags & constants.O_APPEND) });
      return last;
    },
    read(fd: number, into: Uint8Array, offset: number, length: number, position: number | null) {
      const file = descriptor(fd), from = position ?? file.at;
      const part = (file.entry.bytes ?? fail("EISDIR")).subarray(from, Math.min(from + length, file.entry.size));
      into.set(part, offset);
      if (position === null) file.at += part.length;
      return part.length;
    },
    write(fd: number, from: Uint8Array, offset: number, length: number, position: number | null) {
      if (fd <= 2) return writeSync(fd, from);
      const file = descriptor(fd), { entry } = file, start = position ?? (file.appends ? entry.size : file.at), end = start + length;
      const old = entry.bytes ?? fail("EISDIR");
      const bytes = end > old.length ? allocate(Math.max(end, 2 * old.length)) : old;
      if (bytes !== old) bytes.set(old);
      bytes.set(from.subarray(offset, offset + length), start);
      Object.assign(entry, { bytes, size: Math.max(entry.size, end), changed: Date.now() });
      if (position === null) file.at = end;
      return length;
    },
    close: (fd: number) => void opened.delete(fd),
    fstat: (fd: number) => statusOf(descriptor(fd).entry),
    stat: (path: string) => statusOf(find(path)),
    lstat: (path: string) => statusOf(find(path)),
    mkdir: (path: string) => create(path),
    readdir: (path: string) => within(path).map((each) => each.split("/").at(-1)),
    unlink: (path: string) => void (find(path).bytes ? entries.delete(resolve(path)) : fail("EISDIR")),
    rmdir: (path: string) => void (find(path).bytes ? fail("ENOTDIR") : within(path).length ? fail("ENOTEMPTY") : entries.delete(resolve(path))),
  };

  function writeSync(_: number, bytes: Uint8Array) {
    print(new TextDecoder().decode(bytes));
    return bytes.length;
  }

  // Go passes a callback last, which takes an error or a result.
  const withCallback = (call: (...args: never[]) => unknown) => (...args: unknown[]) => {
    const callback = args.pop() as (error: unknown, result?: unknown) => void;
    let result;
    try {
      result = call(...(args as never[]));
    } catch (error) {
      return callback(error instanceof RangeError ? { code: "ENOSPC" } : error);
    }
    callback(null, result);
  };

  // The stubs of wasm_exec.js stay for all other calls, and refuse them.
  const stubs = globalThis as unknown as Record<"fs" | "process", object>;
  return {
    fs: { ...stubs.fs, ...Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, withCallback(call)])), constants, writeSync },
    process: { ...stubs.process, cwd: () => workingFolder },
    path: { resolve },
  };
}
