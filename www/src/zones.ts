// The time zones to choose from, each listed by its city, so that typing the city finds it.

import { byId } from "./dom.js";
import { recall, remember } from "./settings.js";

/** Some browsers list a city only by a name that it has given up. */
const RENAMED = [
  "Africa/Asmara",
  "America/Nuuk",
  "Asia/Ho_Chi_Minh",
  "Asia/Kathmandu",
  "Asia/Kolkata",
  "Asia/Yangon",
  "Atlantic/Faroe",
  "Europe/Kyiv",
  "Pacific/Chuuk",
  "Pacific/Kanton",
  "Pacific/Pohnpei",
];

const LOCAL_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The reader's zone. One that a link names lasts only as long as what the link shows. */
export let ownZone = known(recall("zone") ?? "") ?? LOCAL_ZONE;

/** A link or an earlier visit may name a zone that this browser lacks. */
function known(timeZone: string): string | undefined {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return timeZone;
  } catch {
    return undefined;
  }
}

function zoneOption(zone: string): HTMLOptionElement {
  const [city, ...regions] = zone.replaceAll("_", " ").split("/").reverse();
  return new Option(regions.length > 0 ? `${city} (${regions.at(-1)})` : city, zone);
}

function zoneOptions(): HTMLOptionElement[] {
  const first = new Set([LOCAL_ZONE, "UTC"]);
  const rest = [...new Set([...Intl.supportedValuesOf("timeZone"), ...RENAMED])].filter((zone) => !first.has(zone));
  return [...[...first].map(zoneOption), ...rest.map(zoneOption).sort((a, b) => (a.text < b.text ? -1 : 1))];
}

export class ZonePicker {
  readonly #select: HTMLSelectElement;

  constructor(selectId: string, onChange: () => void) {
    this.#select = byId(selectId);
    this.#select.append(...zoneOptions());
    this.#select.addEventListener("change", () => {
      ownZone = this.value;
      remember("zone", ownZone);
      onChange();
    });
    this.show(ownZone);
  }

  get value(): string {
    return this.#select.value;
  }

  /** Shows this zone if the browser knows it, and else the reader's. */
  show(name: string | null): void {
    const zone = known(name ?? "") ?? ownZone;
    if (![...this.#select.options].some(({ value }) => value === zone)) this.#select.add(zoneOption(zone));
    this.#select.value = zone;
  }
}
