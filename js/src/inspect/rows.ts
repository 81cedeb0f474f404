// The rows and cells of a table as they lie in its text, so that it can be added to without being rewritten.

const SEPARATORS = ["\t", ";", ",", "|"];
const SAMPLED_ROWS = 100;
/** Past this, a quote that is still open was a stray one. A spreadsheet's cell holds half as much. */
const MAX_QUOTED_LENGTH = 1 << 16;

/** The line between two sheets of a workbook. Each has its own heads. */
export const SHEET_BREAK = "\f\n";

export interface Row {
  start: number;
  /** Where each cell ends. The next begins after the separator there. */
  cellEnds: number[];
  /** Where the next row begins, after the line end. */
  next: number;
}

/** The row at `start`. Undefined where the text ends first, and may go on. With no separator, a line is one cell. */
export function rowAt(text: string, start: number, separator: string, isLast: boolean): Row | undefined {
  const cellEnds: number[] = [];
  const isEnd = (at: number) => text[at] === separator || text[at] === "\n" || text[at] === "\r" || at >= text.length;
  for (let at = start; ; at++) {
    if (text[at] === '"' && separator !== "") {
      let close = text.indexOf('"', at + 1);
      while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
      if (close < 0 && !isLast && text.length - at < MAX_QUOTED_LENGTH) return undefined;
      if (close >= 0 && close - at < MAX_QUOTED_LENGTH && isEnd(close + 1)) at = close + 1;
    }
    while (!isEnd(at)) at++;
    cellEnds.push(at);
    if (at >= text.length - 1 && !isLast && text[at] !== "\n") return undefined;
    if (text[at] !== separator) {
      return { start, cellEnds, next: Math.min(text.length, at + (text.startsWith("\r\n", at) ? 2 : 1)) };
    }
  }
}

export function* rowsOf(text: string, separator: string, isLast: boolean): Generator<Row> {
  for (let start = text.startsWith("\ufeff") ? 1 : 0; start < text.length; ) {
    const row = rowAt(text, start, separator, isLast);
    if (!row) return;
    yield row;
    start = row.next;
  }
}

export const cellsOf = (text: string, { start, cellEnds }: Row) =>
  cellEnds.map((end, index) => text.slice(index === 0 ? start : cellEnds[index - 1] + 1, end));

/** The separator that gives most of the first rows one width. Empty for a list, a log or JSON. */
export function separatorOf(text: string): string {
  const declared = /^\ufeff?sep=(.)[\r\n]/.exec(text);
  if (declared) return declared[1];
  if (/^\s*(\{|\[\s*[{["])/.test(text)) return "";
  let [best, bestShare] = ["", 0.5];
  for (const separator of SEPARATORS) {
    const widths: number[] = [];
    for (const { start, cellEnds } of rowsOf(text.slice(0, 4 * MAX_QUOTED_LENGTH), separator, true)) {
      if (cellEnds.at(-1) !== start && widths.push(cellEnds.length) === SAMPLED_ROWS) break;
    }
    const usual = widths.toSorted((a, b) => a - b)[widths.length >> 1];
    const share = usual > 1 ? widths.filter((width) => width === usual).length / widths.length : 0;
    if (share > bestShare) [best, bestShare] = [separator, share];
  }
  return best;
}
