export interface Random {
  /** A whole number from 0 up to, but not including, `bound`. */
  int(bound: number): number;
  pick<T>(list: readonly T[]): T;
}

/** The same seed gives the same numbers, so that a failing property test fails again. */
export function seeded(seed: number): Random {
  let state = seed >>> 0;
  const int = (bound: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    // The high bits of a linear congruential generator are the well-mixed ones.
    return Math.floor(state / 2 ** 32 * bound);
  };
  return { int, pick: (list) => list[int(list.length)] };
}
