// What the plugin remembers about each kernel. The browser keeps it, so that no notebook is ever saved with a token.

const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** One value for each kernel, in localStorage. A value that has not been set for a week is forgotten. */
export class KernelStorage {
  constructor(name) {
    this.key = `bethemodel-${name}`;
  }

  get(kernelId) {
    return this.readAll()[kernelId]?.value;
  }

  /** Store a value, or forget it if that is undefined. */
  set(kernelId, value) {
    const entries = Object.entries({ ...this.readAll(), [kernelId]: { value, time: Date.now() } });
    const isKept = ([, entry]) => entry.value !== undefined && entry.time > Date.now() - LIFETIME_MS;
    localStorage.setItem(this.key, JSON.stringify(Object.fromEntries(entries.filter(isKept))));
  }

  readAll() {
    return JSON.parse(localStorage.getItem(this.key) ?? "{}");
  }
}
