// Structured logs: one JSON object a line. They hold no header, URL or body, so no token can reach them.

/** A flood of one kind of event makes a line this often, which counts the events since the last. */
const QUIET_MS = 1000;

const kinds = new Map<string, { event: string; code: string; total: number; logged: number; loggedUnixMs: number }>();

/** Counts an event, and logs it unless one like it has just been. */
export function warn(event: string, code: string, details: object): void {
  const kind = kinds.get(`${event} ${code}`) ?? { event, code, total: 0, logged: 0, loggedUnixMs: 0 };
  kinds.set(`${event} ${code}`, kind);
  kind.total++;
  const nowUnixMs = Date.now();
  if (Math.abs(nowUnixMs - kind.loggedUnixMs) < QUIET_MS) return;
  console.warn(JSON.stringify({ event, code, count: kind.total - kind.logged, ...details }));
  [kind.logged, kind.loggedUnixMs] = [kind.total, nowUnixMs];
}

/** How often `event` has happened in this isolate, by code. */
export function totals(event: string): Record<string, number> {
  const ofEvent = [...kinds.values()].filter((kind) => kind.event === event);
  return Object.fromEntries(ofEvent.map(({ code, total }) => [code, total]));
}
