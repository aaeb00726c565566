// Carries a request to the engine, and its answer back.

/** Posts to an endpoint and returns its answer, or throws its error. */
export async function post<Answer>(path: string, body: string | Blob, signal?: AbortSignal): Promise<Answer> {
  const response = await fetch(`api/${path}`, { method: "POST", body, signal }).catch((cause: unknown) => {
    throw new Error("The server does not answer. Is rellab lab still running?", { cause });
  });
  const answer = await response.json();
  signal?.throwIfAborted();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}
