// The theme and the time zone outlive a visit. Nothing that was pasted is stored.

export function recall(key: "theme" | "zone"): string | null {
  try {
    return localStorage.getItem(`edgeflake.${key}`);
  } catch {
    return null;
  }
}

export function remember(key: "theme" | "zone", value: string): void {
  try {
    localStorage.setItem(`edgeflake.${key}`, value);
  } catch {
    // Storage is blocked, and the choice lasts for this visit.
  }
}
