import { attempt } from "../../engine/attempt.ts";

/** The object in a JSON text, if that is what it holds. */
export function jsonObject(text: string | undefined): Readonly<Record<string, unknown>> | undefined {
  const value: unknown = attempt(() => JSON.parse(text ?? ""));
  return typeof value === "object" && value !== null && !Array.isArray(value)
    ? value as Record<string, unknown>
    : undefined;
}

/** The object on each line that is not blank; undefined for a damaged one. */
export function jsonLines(text = ""): (Readonly<Record<string, unknown>> | undefined)[] {
  return text.split("\n").filter((line) => line.trim() !== "").map(jsonObject);
}
