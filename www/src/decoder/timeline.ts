import { count, h, styled } from "../dom.js";
import { duration, wallTime } from "../time.js";
import { type Chronology, firstAtOrAfter } from "./chronology.js";

/** Up to this many IDs are pins at their own times. More are counted in as many bars. */
const MARKS = 72;

export function timeline({ sortedUnixMs: times, longestGap }: Chronology): HTMLElement {
  const [first, last] = [times[0], times[times.length - 1]];
  const spanMs = last - first;
  const share = (unixMs: number) => (unixMs - first) / spanMs;

  const gap = styled(h("span", "gap"), { at: share(longestGap.fromUnixMs), width: longestGap.ms / spanMs });
  if (longestGap.ms > spanMs / 5) gap.append(duration(longestGap.ms));
  const pin = (unixMs: number) =>
    Object.assign(styled(h("i", "pin"), { at: share(unixMs) }), { title: wallTime(unixMs) });
  const plot = h(
    "div",
    "plot",
    longestGap.ms > spanMs / 24 && gap,
    ...(times.length <= MARKS ? [...times].map(pin) : bars(times)),
  );
  plot.role = "img";
  plot.ariaLabel = `Timeline of ${count(times.length)} IDs from ${wallTime(first)} to ${wallTime(last)}`;

  // Dates for a long span, and times of day for a short one, whose date stands above.
  const [start, end] =
    spanMs > 4 * 86_400_000 ? [0, 10] : spanMs > 43_200_000 ? [5, 16] : [11, spanMs > 10_000 ? 19 : 23];
  const ticks = [0, 1, 2, 3, 4].map((quarter) =>
    h("span", "", wallTime(first + (spanMs * quarter) / 4).slice(start, end)),
  );
  return h("div", "timeline", plot, h("div", "axis", ...ticks));
}

function bars(times: Float64Array): HTMLElement[] {
  const spanMs = times[times.length - 1] - times[0] + 1;
  const length = Math.min(MARKS, spanMs);
  const startOf = (bar: number) => times[0] + (spanMs * bar) / length;
  const counts = Array.from(
    { length },
    (_, bar) => firstAtOrAfter(times, startOf(bar + 1)) - firstAtOrAfter(times, startOf(bar)),
  );
  const most = Math.max(...counts);
  return counts.map((ids, bar) => {
    const element = styled(h("i", ids > 0 ? "bar" : "bar empty"), { height: ids / most });
    element.title = `${count(ids)} from ${wallTime(startOf(bar))}`;
    return element;
  });
}
