// Small preferences that stay in the browser. One that blocks storage, as in a frame, just forgets.

export function remembered(name) {
  try {
    return JSON.parse(localStorage.getItem(`aulari.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`aulari.${name}`, JSON.stringify(value));
  } catch {
    // Nothing depends on a preference.
  }
}
