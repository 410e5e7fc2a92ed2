/** The texts that narrow the page: conditions on attributes, and trace ids. */

/** The condition that an attribute has a value. */
export function equality(key: string, value: string | number | boolean): string {
  return `${key.replace(/[\\=!<>]/g, "\\$&")}=${value}`;
}

/** From a link, which may hold anything. */
export function readConditions(text: string | undefined): string[] {
  try {
    const parsed: unknown = JSON.parse(text ?? "[]");
    if (!Array.isArray(parsed)) return [];
    return [...new Set(parsed.filter((item) => typeof item === "string"))];
  } catch {
    return [];
  }
}

/** From the id alone, written plainly or as a UUID, or from a whole `traceparent` header. */
export function parseTraceId(text: string): string | null {
  const lower = text.trim().toLowerCase();
  const header = /^(?:traceparent: *)?[\da-f]{2}-([\da-f]{32})-[\da-f]{16}-[\da-f]{2}$/.exec(lower);
  if (header) return header[1];
  if (/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(lower)) return lower.replaceAll("-", "");
  return /^[\da-f]{1,32}$/.test(lower) ? lower : null;
}
