// The counters that are listed, which of their cells are selected, and writing to those.

import { counted, matches } from "../dom.js";
import { toast } from "../notices.js";
import { save } from "../saving.js";
import { changed, store } from "../store.js";

const clamp = (value, size) => Math.max(0, Math.min(value, size - 1));
const span = (one, other) => Array.from({ length: Math.abs(one - other) + 1 }, (_, step) => Math.min(one, other) + step);

export const sheet = {
  /** Counters' ids. The list stays as it is while cells change, so that no row slips from under the hand. */
  ids: [],
  /** The cell that is typed in, and the far corner of the selection. */
  at: { row: 0, column: 0 },
  corner: { row: 0, column: 0 },
  /** Rows that were added to the selection one by one. */
  also: new Set(),

  get columns() {
    return store.game.counters.columns;
  },

  get rows() {
    return [...new Set([...this.also, ...span(this.at.row, this.corner.row)])].filter((row) => row < this.ids.length).sort((a, b) => a - b);
  },

  get selectedColumns() {
    return span(this.at.column, this.corner.column);
  },

  counter(row) {
    return store.counters.get(this.ids[row]);
  },

  text(row, column) {
    return this.counter(row)?.cells[this.columns[column]] ?? "";
  },

  list(search, filter, order) {
    const { rows, values } = store.game.counters;
    const lacksFigures = ({ cells }) => (cells.kind ?? "unit") === "unit" && values.every((name) => !/^\d/.test(cells[name] ?? ""));
    const passes = { all: () => true, blank: lacksFigures, unconfirmed: ({ cells }) => cells.reconstructed }[filter];
    const found = rows.filter((row) => passes(row) && matches(search, [row.id, ...Object.values(row.cells)]));
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    if (order) found.sort((a, b) => order.way * compare(a.cells[order.column] ?? "", b.cells[order.column] ?? ""));
    this.ids = found.map(({ id }) => id);
  },

  select(row, column, extend = false) {
    this.corner = { row: clamp(row, this.ids.length), column: clamp(column, this.columns.length) };
    if (extend) return;
    this.at = this.corner;
    this.also = new Set();
  },

  /** Each cell is a row, a column and its text. They make one step to undo. */
  write(cells) {
    const rows = new Map();
    for (const [row, column, typed] of cells) {
      const [counter, name] = [this.counter(row), this.columns[column]];
      const text = completed(name, typed.trim());
      if (!counter || !name) continue;
      const confirms = text && isFigure(name) && counter.cells.reconstructed;
      if (text === this.text(row, column) && !confirms) continue;
      if (isFigure(name)) counter.cells.reconstructed = "";
      counter.cells[name] = text;
      delete counter.faults[name];
      rows.set(counter.id, { ...rows.get(counter.id), [name]: text });
    }
    if (!rows.size) return;
    const what = rows.size > 1 ? counted(rows.size, "counter") : store.counters.get([...rows.keys()][0]).name;
    save({ do: "cells", table: "counters", rows: Object.fromEntries(rows), label: `Change ${what}` });
    changed();
  },

  /** Into every selected cell. In a counter's first figure, 3-4-6 fills that one and the next. */
  type(text) {
    const { values } = store.game.counters;
    const parts = text.trim().split(/[-–\s]+/);
    const isFirst = [values[0], `back ${values[0]}`].includes(this.columns[this.at.column]);
    const spreads = isFirst && parts.length > 1 && parts.length <= values.length && parts.every(Boolean) && !/\d \d\/\d/.test(text);
    const line = spreads
      ? parts.map((part, index) => [this.at.column + index, part])
      : this.selectedColumns.map((column) => [column, text]);
    this.write(this.rows.flatMap((row) => line.map(([column, part]) => [row, column, part])));
  },

  confirm() {
    this.write(this.rows.map((row) => [row, this.columns.indexOf("reconstructed"), ""]));
  },

  async remove() {
    const counters = this.rows.map((row) => this.ids[row]);
    const what = counters.length > 1 ? counted(counters.length, "counter") : this.counter(this.rows[0]).name;
    const { refused } = await save({ do: "remove", counters, label: `Delete ${what}` });
    if (!refused) toast(`Deleted ${what}. Ctrl+Z undoes that.`);
  },

  fillDown() {
    const [first, ...rest] = this.rows;
    const [from, rows] = rest.length ? [first, rest] : [first - 1, [first]];
    if (from >= 0) this.write(rows.flatMap((row) => this.selectedColumns.map((column) => [row, column, this.text(from, column)])));
  },

  copy() {
    return this.rows.map((row) => this.selectedColumns.map((column) => this.text(row, column)).join("\t")).join("\n");
  },

  /** A block from a spreadsheet. One row of it goes into every selected row. */
  paste(text) {
    const block = text.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => line.split("\t"));
    if (block.length === 1 && block[0].length === 1) return this.type(block[0][0]);
    const rows = block.length === 1 ? this.rows : block.map((_, index) => this.rows[0] + index);
    const left = this.selectedColumns[0];
    this.write(rows.flatMap((row, index) => block[index % block.length].map((cell, across) => [row, left + across, cell])));
  },
};

export const isFigure = (column) => store.game.counters.values.includes(column.replace(/^back /, ""));

export const choicesOf = (column) => store.game.counters.choices.find(([name]) => name === column.replace(/^back /, ""))?.[1] ?? [];

/** The first letters of a choice are enough, if only one starts with them. */
function completed(column = "", text) {
  const found = choicesOf(column).filter((choice) => choice.startsWith(text.toLowerCase()));
  return text && found.length === 1 ? found[0] : text;
}
