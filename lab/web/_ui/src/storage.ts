// What a tab remembers through a reload. A browser may refuse to store it, and the page then works without.

export function recall(key: string): string | null {
  try {
    return sessionStorage.getItem(`${location.pathname} ${key}`);
  } catch {
    return null;
  }
}

/** Stores a value, or with null forgets it. */
export function remember(key: string, value: string | null) {
  try {
    if (value === null) sessionStorage.removeItem(`${location.pathname} ${key}`);
    else sessionStorage.setItem(`${location.pathname} ${key}`, value);
  } catch {
    // The storage is full, or turned off.
  }
}
