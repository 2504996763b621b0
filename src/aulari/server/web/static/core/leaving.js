// Asking before a page is left while that would lose something.

import texts from "../texts/frame.js";
import { confirmed } from "./forms.js";
import { translator } from "./language.js";

const t = translator(texts);

let guard = null;

/** `onForced` is called if the page goes unasked, as a browser may let its Back button do. */
export function guardLeaving({ isAtRisk, warning, onForced }, signal) {
  if (signal.aborted) return;
  const own = (guard = { isAtRisk, warning, isAgreed: false });

  async function onnavigate(event) {
    const isBack = event.navigationType === "traverse" && event.cancelable && !event.hashChange;
    if (!isBack || !mustAsk()) return;
    const { key } = event.destination;
    event.preventDefault();
    if (await mayLeave()) navigation.traverseTo(key);
  }

  document.addEventListener("input", () => (own.isAgreed = false), { capture: true, signal });
  window.navigation?.addEventListener("navigate", onnavigate, { signal });
  addEventListener("beforeunload", (event) => mustAsk() && event.preventDefault(), { signal });
  signal.addEventListener("abort", () => {
    if (mustAsk()) onForced();
    guard = null;
  });
}

export async function mayLeave() {
  if (!mustAsk()) return true;
  const own = guard;
  return (own.isAgreed = await confirmed(t("leaveTitle"), own.warning, t("leave"), {
    danger: true,
  }));
}

function mustAsk() {
  return guard !== null && !guard.isAgreed && guard.isAtRisk();
}
