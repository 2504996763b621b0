// Going from page to page without loading the document again.
//
// A page is `default async function ({ params, query, signal, setTitle, beforeLeaving })`. It
// returns what goes in `<main>`, with one `<h1>`; what it throws is shown in its place. `signal`
// aborts when it is left, and `beforeLeaving(guard)` has the user asked first: see leaving.js.
// The body's `data-area` names the page's folder, for style sheets to keep to.

import texts from "../texts/frame.js";
import { ApiError } from "./api.js";
import { fill, h } from "./dom.js";
import { footer, header, signInAddress } from "./frame.js";
import { language, translator } from "./language.js";
import { guardLeaving, mayLeave } from "./leaving.js";
import { loadSession } from "./session.js";
import { announcer, empty, failure, loading, messageOf, toasts } from "./states.js";

const t = translator(texts);

let routes, leaving, shown;
let knowsSession = false;

export function start(table) {
  routes = table.map(([path, module, options = {}]) => {
    const pattern = new RegExp(`^${path.replace(/:(\w+)/g, "(?<$1>[\\w-]+)")}/?$`);
    return { pattern, module, ...options };
  });
  document.documentElement.lang = language;
  document.addEventListener("click", follow);
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => here() !== shown && drawPage(history.state?.scrolled ?? 0));
  show();
}

export async function navigate(address, { replace = false } = {}) {
  if (!(await mayLeave())) return;
  history.replaceState({ scrolled: scrollY }, "");
  history[replace ? "replaceState" : "pushState"](null, "", address);
  return show();
}

/** For after signing in, when the known session is sure to be outdated. */
export function enter(address) {
  knowsSession = false;
  return navigate(address, { replace: true });
}

/** Changes the address to say what the page now shows, without drawing the page again. */
export function noteAddress(address) {
  history.replaceState(null, "", address);
  shown = here();
}

/** Draws the page again, from the server's data. */
export function show() {
  return drawPage(0);
}

async function drawPage(scrolled) {
  const isFirst = !leaving;
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const route = routes.find(({ pattern }) => pattern.test(location.pathname));
  const main = h("main", { id: "main", tabindex: -1 }, loading());
  const draw = () => {
    const isFramed = route?.frame !== "none";
    document.body.dataset.area = route?.module.split("/")[0] ?? "";
    main.className = isFramed ? "framed" : "";
    fill(
      document.body,
      isFramed && header(navigate),
      main,
      isFramed && footer(),
      toasts,
      announcer,
    );
  };
  shown = here();
  // The first header waits for the session, so that it never shows the wrong account.
  if (isFirst) fill(document.body, main);
  else draw();
  // A page starts with the session that is known, and starts again if that proves outdated.
  const waits = !knowsSession || route?.waitsForSession;
  const checked = loadSession().then((isChanged) => {
    knowsSession = true;
    if (isChanged && !waits && !signal.aborted) drawPage(scrolled);
  });
  const content = await contentOf(route, signal, checked, waits);
  if (signal.aborted) return;
  fill(main);
  draw();
  fill(main, content);
  scrollTo(0, scrolled);
  const wanted = main.querySelector("[autofocus]");
  if (wanted || !isFirst) (wanted ?? main).focus({ preventScroll: true });
}

async function contentOf(route, signal, checked, waits) {
  const setTitle = (title) => {
    if (!signal.aborted) document.title = title ? `${title} · Aulari` : "Aulari";
  };
  const instead = (title, state) => (setTitle(title), [h("h1.unseen", title), state]);
  async function run() {
    const [page] = await Promise.all([route && import(`../${route.module}.js`), waits && checked]);
    signal.throwIfAborted();
    if (!page) throw new ApiError(404, { code: "absent" });
    setTitle();
    return page.default({
      params: route.pattern.exec(location.pathname).groups ?? {},
      query: new URLSearchParams(location.search),
      signal,
      setTitle,
      beforeLeaving: (guard) => guardLeaving(guard, signal),
    });
  }
  try {
    return (await Promise.all([run(), checked]))[0];
  } catch (error) {
    await Promise.allSettled([checked]);
    if (signal.aborted) return null;
    const target = window === top ? null : "_blank";
    if (error.status === 401) {
      const link = h("a.button.primary", { href: signInAddress(), target }, t("signIn"));
      return instead(t("signIn"), empty(t("private"), t("privateAdvice"), link));
    }
    if ([400, 403, 404].includes(error.status)) {
      const link = h("a.button", { href: "/", target }, t("home"));
      return instead(
        t("absent"),
        empty(t("absent"), error.status === 400 ? null : messageOf(error), link),
      );
    }
    return instead(
      t("failed"),
      failure(error, () => location.reload()),
    );
  }
}

function follow(event) {
  const link = event.target.closest?.("a[href]");
  const isPlain = !(
    event.defaultPrevented ||
    event.button ||
    event.ctrlKey ||
    event.metaKey ||
    event.shiftKey
  );
  if (
    !link ||
    !isPlain ||
    link.target ||
    link.hasAttribute("download") ||
    link.origin !== location.origin
  )
    return;
  const isOnThisPage = link.hash && link.pathname + link.search === here();
  if (isOnThisPage || !routes.some(({ pattern }) => pattern.test(link.pathname))) return;
  event.preventDefault();
  navigate(link.href);
}

function here() {
  return location.pathname + location.search;
}
