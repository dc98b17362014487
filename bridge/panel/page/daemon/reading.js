import { redraw } from "../ui/dom.js";
import { explain } from "../ui/notice.js";
import { link } from "./link.js";

/**
 * Something read from the daemon. It is read only while a view shows it, once
 * at a time, so any number of hints cost one more read.
 * @template T
 */
export class Reading {
  /** @type {T | undefined} */
  value;
  /** Why the last read failed. @type {string | null} */
  trouble = null;
  #read;
  #restMs;
  #stale = true;
  #busy = false;
  #edition = 0;

  /** @param {() => Promise<T>} read @param {number} restMs The least time between two reads. */
  constructor(read, restMs) {
    this.#read = read;
    this.#restMs = restMs;
  }

  /** Returns the latest value, and starts a read if that may be out of date. */
  get() {
    if (this.#stale && !this.#busy && link.presence === "here") this.#refresh();
    return this.value;
  }

  expire() {
    this.#stale = true;
    redraw();
  }

  /** Takes a value from the reply to a write. A read that began earlier does not replace it. @param {T} value */
  put(value) {
    this.value = value;
    this.#edition++;
    this.expire();
  }

  async #refresh() {
    const edition = this.#edition;
    this.#stale = false;
    this.#busy = true;
    try {
      const value = await this.#read();
      if (edition === this.#edition) this.value = value;
      this.trouble = null;
    } catch (error) {
      if (link.presence === "here") this.trouble = explain(error);
      else this.#stale = true;
    }
    redraw();
    setTimeout(() => {
      this.#busy = false;
      if (this.#stale) redraw();
    }, this.#restMs);
  }
}
