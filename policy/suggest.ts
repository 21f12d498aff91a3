/** Edits between two words, counting a swap of neighbours as one. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    rows[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = swapped ? rows[i - 2][j - 2] + 1 : rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      rows[i][j] = Math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, changed);
    }
  }
  return rows[a.length][b.length];
}

/** The choice that `word` is most likely a slip for. */
function closest(word: string, choices: readonly string[]): string | undefined {
  const typed = word.toLowerCase().slice(0, 80);
  const [best] = choices.map((choice) => ({ choice, edits: distance(typed, choice.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (best && best.edits <= Math.max(1, typed.length / 3)) return best.choice;
  return typed.length > 2 ? choices.find((choice) => choice.includes(typed)) : undefined;
}

/** The fix for a word that is not among the choices: the nearest one, and the list if it is short. */
export function didYouMean(word: string, choices: readonly string[], listedBy?: string): string {
  const near = closest(word, choices);
  const all = listedBy ?? `the choices are ${choices.map((choice) => `"${choice}"`).join(", ")}`;
  return near ? `did you mean "${near}"? (${all})` : all;
}
