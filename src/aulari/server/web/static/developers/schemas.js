// JSON schemas as lists of fields. The words are those of the reference, which is in English.

import { h } from "../core/dom.js";

/** `components` holds the schemas that `$ref` names. */
export function schemaReader(components) {
  function resolved({ $ref, ...rest } = {}) {
    return $ref ? { ...components[$ref.split("/").pop()], ...rest } : rest;
  }

  function typeOf(given) {
    const schema = resolved(given);
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return choices.map(typeOf).join(" | ");
    if ("const" in schema) return JSON.stringify(schema.const);
    if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
    if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
    if (schema.type === "array") return `array<${typeOf(schema.items)}>`;
    if (schema.format === "binary") return "file";
    const values = schema.additionalProperties;
    return values instanceof Object ? `map<${typeOf(values)}>` : (schema.type ?? "any");
  }

  /** The object that `given` is, or is a list or a map of. */
  function objectIn(given) {
    const schema = resolved(given);
    if (schema.properties) return schema;
    const inner = [schema.items, schema.additionalProperties, schema.anyOf, schema.oneOf].flat();
    return inner
      .filter((one) => one instanceof Object)
      .map(objectIn)
      .find(Boolean);
  }

  /** `within` holds the objects around it, since one may contain itself. */
  function fieldsOf(given, { isInput, within = [] }) {
    const object = objectIn(given);
    if (!object || within.includes(object.properties)) return null;
    const inner = { isInput, within: [...within, object.properties] };
    const item = ([name, schema]) =>
      fieldItem(
        { name, schema, required: isInput && object.required?.includes(name) },
        fieldsOf(schema, inner),
      );
    return h("ul.fields", Object.entries(object.properties).map(item));
  }

  /** The first argument has the form of an OpenAPI parameter. */
  function fieldItem({ name, schema = {}, required, description, in: place }, nested) {
    const text = description ?? schema.description ?? schema.items?.description;
    const usual = schema.default ?? null;
    const notes = [
      place && `in ${place}`,
      required && "required",
      usual !== null && `default ${JSON.stringify(usual)}`,
    ];
    return h(
      "li",
      h(
        "p.row",
        h("code.name", name),
        h("code.muted", typeOf(schema)),
        notes.map((note) => note && h("span.badge", note)),
      ),
      prose(text),
      nested,
    );
  }

  return { typeOf, fieldsOf, fieldItem };
}

/** Paragraphs, with what is between backticks as code. */
export function prose(text) {
  const piece = (words, n) => (n % 2 ? h("code", words) : words);
  return text?.split("\n\n").map((paragraph) => h("p", paragraph.split("`").map(piece)));
}
