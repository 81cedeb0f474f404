/**
 * The tick of a layout, from its full text.
 * @internal
 */
export function tickMsOf(layoutText: string): number {
  const [, count, unit] = layoutText.match(/,tick=(\d+)(m?s)/) ?? [];
  return Number(count) * (unit === "s" ? 1000 : 1);
}
