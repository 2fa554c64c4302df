// The page of tiles, with a selection and a current tile that the keys move.

import { byId } from "../dom.js";
import { Tile } from "./tile.js";

export class Grid {
  #list = byId("cards");
  #tiles = [];
  #selected = new Set();
  #at = 0;
  #anchor = 0;
  #sweep = null; // While the mouse is down: where it began, and the selection before.

  constructor(onChange) {
    this.onChange = onChange;
    this.#list.onmousedown = (event) => this.#press(event);
    this.#list.onmouseover = (event) => this.#drag(event);
    this.#list.onclick = (event) => {
      const byKey = event.detail === 0;
      if (byKey && this.#indexOf(event) >= 0) this.toggle(this.#indexOf(event));
    };
    this.#list.ondblclick = (event) => {
      if (this.#indexOf(event) >= 0) location.assign(this.current.viewer);
    };
    addEventListener("mouseup", () => (this.#sweep = null));
  }

  get cards() {
    return this.#tiles.map((tile) => tile.card);
  }

  get selection() {
    return this.cards.filter((_, index) => this.#selected.has(index));
  }

  get current() {
    return this.#tiles[this.#at]?.card;
  }

  get columns() {
    return getComputedStyle(this.#list).gridTemplateColumns.split(" ").length;
  }

  show(cards, colors) {
    this.#tiles = cards.map((card) => new Tile(card, colors));
    this.#list.replaceChildren(...this.#tiles.map((tile) => tile.node));
    this.#at = this.#anchor = 0;
    this.select([]);
  }

  draw() {
    this.#tiles.forEach((tile, index) =>
      tile.draw({ selected: this.#selected.has(index), current: index === this.#at }),
    );
  }

  select(indices) {
    this.#selected = new Set(indices);
    this.onChange();
  }

  toggle(index = this.#at) {
    this.#at = this.#anchor = index;
    if (!this.#selected.delete(index)) this.#selected.add(index);
    this.onChange();
  }

  move(step, { extend = false } = {}) {
    this.#at = Math.min(Math.max(this.#at + step, 0), this.#tiles.length - 1);
    this.#tiles[this.#at].button.focus();
    if (!extend) this.#anchor = this.#at;
    this.select(extend ? this.#span() : this.#selected);
  }

  #span() {
    const [first, last] = [this.#anchor, this.#at].sort((a, b) => a - b);
    return [...this.#tiles.keys()].slice(first, last + 1);
  }

  #indexOf({ target }) {
    return this.#tiles.findIndex((tile) => tile.button.contains(target));
  }

  #press(event) {
    const index = this.#indexOf(event);
    if (index < 0 || event.button !== 0) return;
    this.#sweep = [...this.#selected];
    if (event.shiftKey) this.#extendTo(index);
    else this.toggle(index);
  }

  #drag(event) {
    const index = this.#indexOf(event);
    if (this.#sweep && index >= 0 && index !== this.#at) this.#extendTo(index);
  }

  #extendTo(index) {
    this.#at = index;
    this.select([...this.#sweep, ...this.#span()]);
  }
}
