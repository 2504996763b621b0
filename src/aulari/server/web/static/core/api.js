// Calling the server. A failure is an `ApiError`, whose message is in the interface's language
// unless `isInEnglish`.

import failures from "../texts/failures.js";
import { language, translator } from "./language.js";

const t = translator(failures);

export class ApiError extends Error {
  /** `status` is 0 if the server was not reached. `body` is its answer, with `code` and details. */
  constructor(status, body) {
    const isKnown = Object.hasOwn(failures, body.code);
    super(isKnown && (language !== "en" || !body.error) ? t(body.code, body) : body.error);
    this.isInEnglish = !isKnown;
    this.status = status;
    this.code = body.code;
    this.body = body;
  }
}

/** `options` may hold `query` (lists repeat, empty values are left out), and those of `fetch`. */
export async function api(method, path, body, { query, ...options } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  let response, text;
  try {
    response = await fetch(address(`/api${path}`, query), {
      method,
      headers: isJson ? { "content-type": "application/json" } : {},
      body: isJson ? JSON.stringify(body, wellFormed) : body,
      ...options,
    });
    text = await response.text();
  } catch (error) {
    throw error.name === "AbortError" ? error : new ApiError(0, { code: "offline" });
  }
  return answerOf(response.status, text);
}

export function get(path, query, options) {
  return api("GET", path, undefined, { query, ...options });
}

/** The JSON of an answer, or its failure thrown. A proxy's own failures are not JSON. */
export function answerOf(status, text) {
  let body;
  try {
    body = text ? JSON.parse(text) : null;
  } catch {
    body = undefined;
  }
  if (status >= 200 && status < 300 && body !== undefined) return body;
  const code = status === 413 ? "too_large" : status ? "unavailable" : "offline";
  throw new ApiError(status, body?.code ? body : { code });
}

export function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value || value === 0 ? [[name, value]] : [])),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

function wellFormed(_, value) {
  return typeof value === "string" ? (value.toWellFormed?.() ?? value) : value;
}
