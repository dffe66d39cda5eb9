import { remember } from "../collections.js";
import { SCALAR, type Selection } from "./selection.js";

/** Stands in a path for the first item of an array. */
export const FIRST = Symbol("first item");

type Step = string | typeof FIRST;

export interface Column {
  readonly index: number;
  readonly parent: Column | null;
}

export const WHOLE_ROW: Column = { index: 0, parent: null };

interface Branch {
  readonly column: Column;
  readonly selection: Selection;
  readonly branches: Map<Step, Branch>;
}

/** Names the places in an array's items that are read one by one, with no object made of the item. */
export class Table {
  readonly #root: Branch = { column: WHOLE_ROW, selection: { column: WHOLE_ROW.index }, branches: new Map() };
  #width = 1;

  /** Selects the array. */
  readonly rows: Selection = { items: this.#root.selection };

  /** `keep` says what to keep of a container at this path. */
  column(path: readonly Step[], keep: Selection = SCALAR): Column {
    const { column, selection } = path.reduce((branch, step) => this.#below(branch, step), this.#root);
    Object.assign(selection, keep);
    return column;
  }

  #below({ column: parent, selection: above, branches }: Branch, step: Step): Branch {
    return remember(branches, step, () => {
      const index = this.#width++;
      const selection: Selection = { column: index };
      if (step === FIRST) Object.assign(above, { items: selection, firstOnly: true });
      else above.fields = new Map(above.fields).set(step, selection);
      return { column: { index, parent }, selection, branches: new Map() };
    });
  }
}
