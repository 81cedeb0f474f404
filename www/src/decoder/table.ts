import { survivingOf } from "../../../js/src/inspect/anatomy.js";
import { fieldsText, hasExactTime } from "../../../js/src/inspect/export.js";
import { linesText } from "../../../js/src/inspect/summary.js";
import { copyButton } from "../clipboard.js";
import { button, count, fill, h } from "../dom.js";
import { formatLabel } from "../formats.js";
import { duration } from "../time.js";
import { detail, knownTime, WARNINGS } from "./detail.js";
import { orderOf } from "./order.js";
import { identityOf, type Scanned } from "./scan.js";
import type { Controls } from "./view.js";

const PAGE_ROWS = 50;
const COLUMNS = ["Line", "ID", "Format", "Time", "Gap"];
const LINES_SHOWN = 4;

/** The entries, a page at a time. A row opens to its detail. */
export class Table {
  readonly element = h("div", "");
  /** The indexes of the entries that pass the filters, as sorted. */
  order: Uint32Array;
  readonly #scanned: Scanned;
  readonly #controls: Controls;
  readonly #body = h("tbody", "");
  readonly #heads: HTMLTableCellElement[];
  readonly #range = h("span", "muted");
  readonly #back = button("", () => this.#turn(-1), "Previous");
  readonly #on = button("", () => this.#turn(1), "Next");
  readonly #pager = h("div", "toolbar pager", this.#range, h("div", "actions", this.#back, this.#on));

  constructor(scanned: Scanned, controls: Controls) {
    this.#scanned = scanned;
    this.#controls = controls;
    this.order = orderOf(scanned, controls.view);
    this.#heads = COLUMNS.map((label) => {
      const sort = button("sort", () => this.#sort(label.toLowerCase()), label);
      return Object.assign(h("th", "", sort), { scope: "col" });
    });
    this.#heads[4].title = "Time since the ID before it in time";
    this.#range.role = "status";
    const table = h("table", "", h("thead", "", h("tr", "", ...this.#heads, h("th", "fields", "Fields"))), this.#body);
    table.ariaLabel = "IDs";
    fill(this.element, table, this.#pager);
  }

  /** Follows a change of the filters or the sort. */
  reorder(): void {
    this.order = orderOf(this.#scanned, this.#controls.view);
    this.draw();
  }

  draw(): void {
    const [sort, start, total] = [this.#controls.view.sort || "line", this.#page * PAGE_ROWS, this.order.length];
    for (const [index, head] of this.#heads.entries()) {
      const column = COLUMNS[index].toLowerCase();
      head.ariaSort = sort === column ? "ascending" : sort === `-${column}` ? "descending" : null;
    }
    const shown = [...this.order.subarray(start, start + PAGE_ROWS)];
    fill(this.#body, ...shown.flatMap((index) => this.#rows(index)));
    const [end, isFiltered] = [start + shown.length, total < this.#scanned.entries.length];
    const range = `${count(start + 1)} to ${count(end)} of ${count(total)}${isFiltered ? " that match" : ""}`;
    this.#range.textContent = total === 0 ? "Nothing matches" : range;
    this.#pager.hidden = total <= PAGE_ROWS && !isFiltered;
    // A button that is really disabled would drop the keyboard's focus.
    this.#back.ariaDisabled = `${start === 0}`;
    this.#on.ariaDisabled = `${end === total}`;
  }

  /** Opens or closes an entry's row, and puts the keyboard on it. */
  toggle(index: number, isOpen: boolean): void {
    this.#controls.set({ row: isOpen ? `${index}` : "" });
    this.draw();
    this.#body.querySelector<HTMLElement>(`[data-index="${index}"]`)?.focus();
  }

  get #page(): number {
    const last = Math.ceil(this.order.length / PAGE_ROWS) - 1;
    return Math.max(0, Math.min(last, Number.parseInt(this.#controls.view.page, 10) || 0));
  }

  #turn(pages: number): void {
    const page = this.#page + pages;
    if (page < 0 || page * PAGE_ROWS >= this.order.length) return;
    this.#controls.set({ page: `${page || ""}` });
    this.draw();
    this.element.scrollIntoView();
  }

  #sort(column: string): void {
    const isRising = (this.#controls.view.sort || "line") === column;
    this.#controls.set({ sort: isRising ? `-${column}` : column, page: "" });
    this.reorder();
  }

  #rows(index: number): HTMLElement[] {
    const { entries, times, repeats, rows } = this.#scanned;
    const entry = entries[index];
    const [best] = entry.readings;
    const [unixMs, gapMs, isOpen] = [times.unixMs[index], times.gapMs[index], this.#controls.view.row === `${index}`];
    const repeat = repeats.get(identityOf(entry) ?? "");
    const opener = button("opener mono", () => this.toggle(index, !isOpen), best?.id ?? entry.input);
    opener.ariaExpanded = `${isOpen}`;
    opener.dataset.index = `${index}`;
    const tags = [
      entry.role && h("span", "tag", entry.role),
      rows && h("span", "tag", `row ${count(rows[index])}`),
      repeat && h("span", "tag strong repeat", `repeats: ${linesText(repeat, LINES_SHOWN)}`),
      entry.ambiguous && h("span", "tag guess", "guess"),
      ...entry.warnings.map(({ code }) => h("span", `tag ${WARNINGS[code][0]}`, WARNINGS[code][1].toLowerCase())),
    ];
    const row = h(
      "tr",
      isOpen ? "row open" : "row",
      h("td", "line", count(entry.line)),
      h("td", "key", h("div", "", opener, best && copyButton(`ID ${best.id}`, best.id))),
      h("td", "format", h("div", "tags", best && h("span", "", formatLabel(best.format)), ...tags)),
      h("td", "time mono", !Number.isNaN(unixMs) && knownTime(entry, unixMs)),
      h("td", "gap", !Number.isNaN(gapMs) && hasExactTime(entry) && `+${duration(gapMs)}`),
      h("td", "fields", best && fieldsText(survivingOf(entry, best)).replaceAll(" ", ", ").replaceAll("=", "\u00a0")),
    );
    if (!isOpen) return [row];
    return [
      row,
      h(
        "tr",
        "opened",
        Object.assign(h("td", "", detail(this.#scanned, index, this.#controls)), { colSpan: row.cells.length }),
      ),
    ];
  }
}
