// The reference of the API, drawn from the server's own description of it.

import texts from "../texts/developers.js";
import { answerOf } from "../core/api.js";
import { h, useStyles } from "../core/dom.js";
import { translator } from "../core/language.js";
import { prose, schemaReader } from "./schemas.js";

const t = translator(texts);
const DESCRIPTION = "/openapi.json";

export default async function ({ signal, setTitle }) {
  const [response] = await Promise.all([fetch(DESCRIPTION, { signal }), useStyles("developers")]);
  const { info, paths, components } = answerOf(response.status, await response.text());
  setTitle(t("title"));
  const reader = schemaReader(components.schemas);
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const groups = [...Map.groupBy(operations, ({ tags }) => tags?.[0] ?? "Other")];
  const idOf = (name) => name.toLowerCase().replace(/\W+/g, "-");
  const section = ([name, members]) =>
    h(
      "section.stack",
      h("h2", { id: idOf(name) }, name),
      h(
        ".card.operations",
        members.map((one) => folded(one, reader)),
      ),
    );
  const link = ([name]) => h("a", { href: `#${idOf(name)}`, lang: "en" }, name);

  return h(
    ".developers",
    h("nav", { "aria-label": t("groups") }, groups.map(link)),
    h(
      ".stack",
      h(".heading", h("h1", t("title")), h("a.button", { href: DESCRIPTION }, "openapi.json")),
      h(".muted", { lang: "en" }, prose(info.description)),
      h(
        "section.card.stack",
        h("h2", t("start")),
        h("p", t("startAdvice"), " ", h("a", { href: "/account" }, t("makeKey"))),
        h("pre", { lang: "en" }, example()),
        h("p.hint", t("inEnglish")),
      ),
      h(".stack.reference", { lang: "en" }, groups.map(section)),
    ),
  );
}

function example() {
  const curl = 'curl -H "Authorization: Bearer $AULARI_KEY"';
  return [
    `${curl} ${location.origin}/api/courses`,
    "",
    `${curl} -F media=@talk.mp4 -F slides=@talk.pdf \\`,
    `  ${location.origin}/api/courses/1/lectures`,
  ].join("\n");
}

function folded(operation, reader) {
  const { method, path, summary } = operation;
  const element = h(
    "details",
    h(
      "summary",
      h(`span.badge.${method}`, method.toUpperCase()),
      h("code", path),
      h("span.muted", summary),
    ),
  );
  element.addEventListener("toggle", () => element.append(details(operation, reader)), {
    once: true,
  });
  return element;
}

function details({ description, parameters, requestBody, responses }, reader) {
  const contents = (title, content, isInput) =>
    Object.entries(content).map(([kind, { schema }]) => [
      h("h3.row", title, h("code.muted", `${kind} · ${reader.typeOf(schema)}`)),
      reader.fieldsOf(schema, { isInput }),
    ]);
  const answer = ([status, { content }]) =>
    content ? contents(`Answer ${status}`, content, false) : h("h3", `Answer ${status}`);
  return h(
    ".stack",
    prose(description),
    parameters && [
      h("h3", "Parameters"),
      h(
        "ul.fields",
        parameters.map((one) => reader.fieldItem(one)),
      ),
    ],
    requestBody && contents("Body", requestBody.content, true),
    Object.entries(responses)
      .filter(([status]) => status.startsWith("2"))
      .map(answer),
  );
}
