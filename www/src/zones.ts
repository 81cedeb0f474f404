// The time zones to choose from, each listed by its city, so that typing the city finds it.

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

export const LOCAL_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function zoneOption(zone: string): HTMLOptionElement {
  const [city, ...regions] = zone.replaceAll("_", " ").split("/").reverse();
  return new Option(regions.length > 0 ? `${city} (${regions.at(-1)})` : city, zone);
}

export function zoneOptions(): HTMLOptionElement[] {
  const first = new Set([LOCAL_ZONE, "UTC"]);
  const rest = [...new Set([...Intl.supportedValuesOf("timeZone"), ...RENAMED])].filter((zone) => !first.has(zone));
  return [...[...first].map(zoneOption), ...rest.map(zoneOption).sort((a, b) => (a.text < b.text ? -1 : 1))];
}
