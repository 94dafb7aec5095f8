// Calls to the JSON API.

import { inTheAppsWords } from "./advice.js";

const ROOT = "/api/v1";
const SURE_DIGITS = 15;

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export function offline() {
  return new ApiError("offline", "Gleanery doesn't answer. Check that “gleanery serve” is still running.");
}

/** path`/sites/${name}` escapes what it is given. */
export function path(parts, ...values) {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

/** Empty values are left out, and a list repeats its name. */
export function withQuery(address, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  const text = new URLSearchParams(pairs.filter(([, value]) => (value ?? "") !== "")).toString();
  return text ? `${address}?${text}` : address;
}

export function apiUrl(address, query) {
  return withQuery(ROOT + address, query);
}

/** The response, if it is a success. Otherwise it throws an ApiError. */
export async function request(method, address, { query, body, signal, headers = {} } = {}) {
  let response;
  try {
    response = await fetch(apiUrl(address, query), {
      method,
      signal,
      headers: body === undefined ? headers : { "Content-Type": "application/json", ...headers },
      body: JSON.stringify(body),
    });
  } catch (error) {
    if (signal?.aborted) throw error;
    throw offline();
  }
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const message = inTheAppsWords(error?.message ?? `The server answered ${response.status}.`);
  throw new ApiError(error?.code ?? "internal", message);
}

async function json(method, address, options) {
  const response = await request(method, address, options);
  return response.status === 204 ? null : JSON.parse(await response.text(), exactly);
}

/** A number with more digits than a double holds stays text, which Intl.NumberFormat takes as it is. */
function exactly(key, value, { source } = {}) {
  const isTooFine = typeof value === "number" && source?.length > SURE_DIGITS && String(value) !== source;
  return isTooFine ? source : value;
}

export const api = {
  get: (address, query, options) => json("GET", address, { query, ...options }),
  post: (address, body, options) => json("POST", address, { body, ...options }),
  put: (address, body, options) => json("PUT", address, { body, ...options }),
  patch: (address, body, options) => json("PATCH", address, { body, ...options }),
  delete: (address, query, options) => json("DELETE", address, { query, ...options }),
};

/** Hands a response to the browser as a file. */
export async function saveAs(response, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
