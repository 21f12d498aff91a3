import { unknown, type Value } from "./value.ts";

interface Binding {
  /** One value, or the items of an array. Undefined once the variable is unset. */
  readonly values: readonly Value[] | undefined;
  readonly exported: boolean;
  /** How many runs had been seen when it was made, so that each run can be asked about its own environment. */
  readonly time: number;
}

/** The variables that a line has set. The folder is `PWD`, the arguments are `@`, and options are like `-e`. */
export class Scope {
  readonly #bindings = new Map<string, Binding[]>();

  /** A scope that starts a `newProcess` sees only what was exported. */
  constructor(
    readonly clock: () => number,
    readonly parent?: Scope,
    readonly newProcess: boolean = false,
  ) {}

  child(newProcess = false): Scope {
    return new Scope(this.clock, this, newProcess);
  }

  #find(name: string, time: number): Binding | undefined {
    const own = this.#bindings.get(name)?.findLast((binding) => binding.time <= time);
    if (own || !this.parent) return own;
    const inherited = this.parent.#find(name, time);
    return this.newProcess && !inherited?.exported ? undefined : inherited;
  }

  get(name: string): readonly Value[] | undefined {
    return this.#find(name, Infinity)?.values;
  }

  /** What a program started at `time` finds in its environment. */
  exported(name: string, time: number): Value | undefined {
    const binding = this.#find(name, time);
    return binding?.exported ? binding.values?.[0] ?? { text: "" } : undefined;
  }

  set(name: string, values: readonly Value[] | undefined, exported = false): void {
    const history = this.#bindings.get(name) ?? [];
    const time = this.clock();
    exported ||= name === "PWD" || (this.#find(name, Infinity)?.exported ?? false) || this.get("-a") !== undefined;
    if (history.at(-1)?.time === time) history.pop();
    history.push({ values, exported, time });
    this.#bindings.set(name, history);
  }

  /** Takes over what the children set, one of which ran. A variable on which they differ becomes unknown. */
  merge(children: readonly Scope[]): void {
    for (const name of new Set(children.flatMap((child) => [...child.#bindings.keys()]))) {
      const outcomes = children.map((child) => child.#find(name, Infinity));
      const spell = (binding?: Binding): string | undefined => binding?.values?.map((value) => value.text).join(" ");
      const agreed = outcomes.every((outcome) => spell(outcome) === spell(outcomes[0]));
      const values = agreed ? outcomes[0]?.values : [unknown(...outcomes.map((outcome) => outcome?.values?.[0]))];
      this.set(name, values, outcomes.some((outcome) => outcome?.exported));
    }
  }
}
