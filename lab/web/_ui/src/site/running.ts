// The page's end of a worker with the engine in it. worker.ts is the other end.

/** A worker is first sent the program, and then one request after another. */
export type ToWorker = { program: WebAssembly.Module } | { path: string; body: string | Blob };
export type FromWorker = { text: string; isError: boolean } | { failure: string };

export class EngineWorker {
  private readonly worker;
  private waiting?: { resolve: (answer: string) => void; reject: (error: Error) => void };
  private endedBy?: Error;

  constructor(script: string, program: WebAssembly.Module) {
    const fail = (cause: string) => this.end(new Error(/call stack|recursion/.test(cause)
      ? "This is nested more deeply than a browser allows. The command rellab lab can run it."
      : `The engine gave up, perhaps for lack of memory. The tables are as they were. (${cause})`));
    this.worker = new Worker(script);
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("failure" in data) fail(data.failure);
      else if (data.isError) this.waiting?.reject(new Error(data.text));
      else this.waiting?.resolve(data.text);
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      fail(event.message);
    };
    this.worker.postMessage({ program } satisfies ToWorker);
  }

  get hasEnded() {
    return Boolean(this.endedBy);
  }

  /** The answer to one request must have come before the next is asked. */
  ask(path: string, body: string | Blob) {
    return new Promise<string>((resolve, reject) => {
      if (this.endedBy) return reject(this.endedBy);
      this.waiting = { resolve, reject };
      this.worker.postMessage({ path, body } satisfies ToWorker);
    });
  }

  /** Ends the worker at once. The request that it was on fails with the reason. */
  end(reason: Error) {
    this.endedBy ??= reason;
    this.worker.terminate();
    this.waiting?.reject(reason);
  }
}
