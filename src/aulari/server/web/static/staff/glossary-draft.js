// A glossary with the edits that are not saved yet. A term is `{ en, es, … }`, a name `{ name }`.

export class Draft {
  constructor(stored) {
    Object.assign(this, { stored, isChanged: false }, rowsOf(stored));
  }

  /** What the API takes. */
  content() {
    const [terms, names] = [filled(this.terms), filled(this.names).map((row) => row.name)];
    return { revision: this.stored.revision, terms, names };
  }

  /**
   * Takes the server's newer glossary, and does to it again what was done here since `from`.
   * Rows that were added or changed go first, so they prevail.
   */
  rebase(newer, from = this.stored) {
    const [base, theirs] = [rowsOf(from), rowsOf(newer)];
    this.isChanged = false;
    for (const part of ["terms", "names"]) {
      const mine = filled(this[part]);
      const [had, kept] = [new Set(base[part].map(keyOf)), new Set(mine.map(keyOf))];
      const added = mine.filter((row) => !had.has(keyOf(row)));
      const replaced = new Set([...[...had].filter((key) => !kept.has(key)), ...added.map(keyOf)]);
      this[part] = [...added, ...theirs[part].filter((row) => !replaced.has(keyOf(row)))];
      this.isChanged ||= replaced.size > 0;
    }
    this.stored = newer;
  }
}

function rowsOf({ terms, names }) {
  return { terms: terms.map((term) => ({ ...term })), names: names.map((name) => ({ name })) };
}

function filled(rows) {
  return rows
    .map((row) => Object.entries(row).filter(([, text]) => text.trim()))
    .filter((cells) => cells.length)
    .map(Object.fromEntries);
}

function keyOf(row) {
  return JSON.stringify(Object.entries(row).sort());
}
