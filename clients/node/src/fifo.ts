/** A first-in, first-out queue. `Array.shift` takes linear time on a long array. */
export class Fifo<T> {
  #items: (T | undefined)[] = [];
  #head = 0;

  get first(): T | undefined {
    return this.#items[this.#head];
  }

  push(item: T): void {
    this.#items.push(item);
  }

  shift(): T | undefined {
    const item = this.first;
    this.#items[this.#head++] = undefined;
    if (2 * this.#head >= this.#items.length) this.replace(this.toArray());
    return item;
  }

  toArray(): T[] {
    return this.#items.slice(this.#head) as T[];
  }

  /** Returns the items, and makes `items` the new contents. */
  replace(items: T[] = []): T[] {
    const previous = this.toArray();
    this.#items = items;
    this.#head = 0;
    return previous;
  }
}
