import { fieldsText } from "../../../js/src/inspect/export.js";
import type { Entry } from "../../../js/src/inspect/types.js";
import { copyButton } from "../clipboard.js";
import { button, count, fill, h } from "../dom.js";
import { FORMATS, formatLabel } from "../formats.js";
import { duration } from "../time.js";
import { survivingOf } from "./anatomy.js";
import type { Chronology } from "./chronology.js";
import { detail, knownTime, WARNINGS } from "./detail.js";

const PAGE_ROWS = 50;

/** What a column sorts an entry by. NaN goes last, whichever the direction. */
interface SortKey {
  number(index: number): number;
  /** Decides between equal numbers. */
  text?(index: number): string;
}

/** The entries, a page at a time. A row opens to its detail. */
export class Table {
  readonly element = h("div", "");
  readonly #entries: Entry[];
  readonly #times: Chronology;
  readonly #body = h("tbody", "");
  readonly #heads: HTMLTableCellElement[];
  readonly #range = h("span", "muted");
  readonly #back = button("", () => this.#turn(-1), "Previous");
  readonly #on = button("", () => this.#turn(1), "Next");
  #order: number[];
  #start = 0;
  #open: number | undefined;

  constructor(entries: Entry[], times: Chronology) {
    this.#entries = entries;
    this.#times = times;
    this.#order = entries.map((_, index) => index);
    const best = (index: number) => entries[index].readings[0];
    const columns: [string, SortKey][] = [
      ["Line", { number: (index) => index }],
      [
        "ID",
        {
          number: (index) => (best(index) ? Number(best(index).id) || Infinity : NaN),
          text: (index) => best(index).id,
        },
      ],
      ["Format", { number: (index) => (best(index) ? FORMATS.indexOf(best(index).format) : NaN) }],
      ["Time", { number: (index) => times.unixMs[index] }],
      ["Gap", { number: (index) => times.gapMs[index] }],
    ];
    this.#heads = columns.map(([label, key]) => {
      const head: HTMLTableCellElement = h(
        "th",
        "",
        button("sort", () => this.#sort(head, key), label),
      );
      head.scope = "col";
      return head;
    });
    this.#heads[0].ariaSort = "ascending";
    this.#heads[4].title = "Time since the ID before it in time";
    this.#range.role = "status";
    const table = h("table", "", h("thead", "", h("tr", "", ...this.#heads, h("th", "fields", "Fields"))), this.#body);
    table.ariaLabel = "IDs";
    const pager = h("div", "toolbar pager", this.#range, h("div", "actions", this.#back, this.#on));
    fill(this.element, table, entries.length > PAGE_ROWS && pager);
  }

  /** In the order shown. */
  get entries(): Entry[] {
    return this.#order.map((index) => this.#entries[index]);
  }

  draw(): void {
    const shown = this.#order.slice(this.#start, this.#start + PAGE_ROWS);
    fill(this.#body, ...shown.flatMap((index) => this.#rows(index)));
    const end = this.#start + shown.length;
    this.#range.textContent = `${count(this.#start + 1)} to ${count(end)} of ${count(this.#order.length)}`;
    // A button that is really disabled would drop the keyboard's focus.
    this.#back.ariaDisabled = `${this.#start === 0}`;
    this.#on.ariaDisabled = `${end === this.#order.length}`;
  }

  #turn(pages: number): void {
    const start = this.#start + pages * PAGE_ROWS;
    if (start < 0 || start >= this.#order.length) return;
    this.#start = start;
    this.draw();
  }

  #sort(head: HTMLElement, { number, text }: SortKey): void {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    for (const other of this.#heads) other.ariaSort = null;
    head.ariaSort = sign === 1 ? "ascending" : "descending";
    const keys = new Float64Array(this.#entries.length).map((_, index) => number(index) * sign);
    const [sorted, rest]: number[][] = [[], []];
    for (let index = 0; index < keys.length; index++) (Number.isNaN(keys[index]) ? rest : sorted).push(index);
    const byText = (a: number, b: number) => (!text || text(a) === text(b) ? 0 : text(a) < text(b) ? -sign : sign);
    this.#order = sorted.sort((a, b) => keys[a] - keys[b] || byText(a, b)).concat(rest);
    this.#start = 0;
    this.draw();
  }

  #rows(index: number): HTMLElement[] {
    const entry = this.#entries[index];
    const [best] = entry.readings;
    const [unixMs, gapMs, isOpen] = [this.#times.unixMs[index], this.#times.gapMs[index], this.#open === index];
    const toggle = () => {
      this.#open = isOpen ? undefined : index;
      this.draw();
      this.#body.querySelector<HTMLElement>(`[data-index="${index}"]`)?.focus();
    };
    const opener = button("opener mono", toggle, best?.id ?? entry.input);
    opener.ariaExpanded = `${isOpen}`;
    opener.dataset.index = `${index}`;
    const tags = [
      entry.role && h("span", "tag", entry.role),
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
      h("td", "gap", !Number.isNaN(gapMs) && `+${duration(gapMs)}`),
      h("td", "fields", best && fieldsText(survivingOf(entry, best)).replaceAll(" ", ", ").replaceAll("=", "\u00a0")),
    );
    if (!isOpen) return [row];
    return [row, h("tr", "opened", Object.assign(h("td", "", detail(entry, false)), { colSpan: row.cells.length }))];
  }
}
