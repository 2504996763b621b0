// Asking before the page is left while that would lose something.

import { confirmed } from "../core/forms.js";
import { translator } from "../core/language.js";
import texts from "../texts/staff.js";

const t = translator(texts);

/** `onForced` is called if the page goes unasked, as a browser may let its Back button do. */
export function guardLeaving({ isAtRisk, warning, signal, onForced }) {
  let isAgreed = false;
  const mustAsk = () => !isAgreed && isAtRisk();
  const options = { capture: true, signal };

  async function hold(event, goOn) {
    if (!mustAsk()) return;
    event.preventDefault();
    event.stopPropagation();
    isAgreed = await confirmed(t("leaveTitle"), warning, t("leave"), { danger: true });
    if (isAgreed) goOn();
  }

  function onclick(event) {
    const way = event.target.closest(
      "a[href]:not([target], [download], .skip), header .own button",
    );
    if (way && !(event.ctrlKey || event.metaKey || event.shiftKey)) hold(event, () => way.click());
  }

  function onsubmit(event) {
    const search = event.target.closest("header form");
    if (search) hold(event, () => search.requestSubmit());
  }

  function onnavigate(event) {
    if (event.navigationType !== "traverse" || !event.cancelable || event.hashChange) return;
    const { key } = event.destination;
    hold(event, () => navigation.traverseTo(key));
  }

  document.addEventListener("click", onclick, options);
  document.addEventListener("input", () => (isAgreed = false), options);
  document.addEventListener("submit", onsubmit, options);
  window.navigation?.addEventListener("navigate", onnavigate, options);
  addEventListener("beforeunload", (event) => mustAsk() && event.preventDefault(), options);
  signal.addEventListener("abort", () => mustAsk() && onForced());
}
