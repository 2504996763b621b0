// Following what changes on the server, without disturbing whoever is using the page.

import { fill, h } from "./dom.js";
import { messageOf } from "./states.js";

const MS_AFTER_A_FAILURE = 5000;

/**
 * Draws `first`, and then what `load` gives. `draw` returns the milliseconds until the next look,
 * or nothing for none. Returns `refresh`, and a `problem` element that tells of a failure.
 */
export function follow(first, load, draw, signal) {
  const problem = h("p.problem", { role: "alert" });
  let timer;
  let latest = 0;

  function wait(ms) {
    clearTimeout(timer);
    if (ms) timer = setTimeout(() => document.hidden || refresh(), ms);
  }

  async function refresh() {
    if (signal.aborted) return;
    const turn = ++latest;
    try {
      const data = await load();
      if (turn !== latest) return;
      problem.textContent = "";
      wait(draw(data));
    } catch (error) {
      if (turn !== latest || signal.aborted) return;
      const message = h("span", messageOf(error));
      if (problem.textContent !== message.textContent) fill(problem, message);
      wait(error.status >= 400 && error.status < 500 ? 0 : MS_AFTER_A_FAILURE);
    }
  }

  document.addEventListener("visibilitychange", () => document.hidden || refresh(), { signal });
  wait(draw(first));
  return { refresh, problem };
}

/**
 * Returns `update(items)`, which draws again only the items that have changed and returns their
 * elements. The focus stays in its item, or goes to the list when that is gone.
 */
export function steadyList(list, keyOf, draw) {
  let shown = new Map();
  list.tabIndex = -1;
  return (items) => {
    const focused = document.activeElement;
    const [focusedKey] = [...shown].find(([, { element }]) => element.contains(focused)) ?? [];
    const before = shown;
    shown = new Map(
      items.map((item) => {
        const [old, look] = [before.get(keyOf(item)), JSON.stringify(item)];
        return [keyOf(item), old?.look === look ? old : { look, element: draw(item) }];
      }),
    );
    for (const [key, old] of before) if (shown.get(key) !== old) old.element.remove();
    const elements = [...shown.values()].map(({ element }) => element);
    let place = list.firstChild;
    for (const element of elements) {
      if (element === place) place = place.nextSibling;
      else list.insertBefore(element, place);
    }
    if (focusedKey !== undefined && document.activeElement !== focused) {
      (heirOf(focused, shown.get(focusedKey)?.element) ?? list).focus({ preventScroll: true });
    }
    return elements;
  };
}

/** The same control in the new item, or else the item: a second Enter must not do the next step. */
function heirOf(control, item) {
  if (!item) return null;
  item.tabIndex = -1;
  const controls = [...item.querySelectorAll("a, button")];
  return controls.find((one) => one.textContent === control.textContent) ?? item;
}
