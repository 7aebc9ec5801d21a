/** The pages' only way to the server, which is the public HTTP API. */

/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */
/**
 * @typedef {object} Options
 * @property {Query} [query] Empty values are left out, and lists get commas.
 * @property {unknown} [body] A Blob is sent as it is, and anything else as JSON.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 */

/** A problem document, or a server that could not be reached, which has the status 0. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} detail
   * @param {string} [parameter]
   */
  constructor(status, detail, parameter) {
    super(detail);
    this.status = status;
    this.parameter = parameter;
  }
}

/**
 * A tag for paths: route`offers/${source}/${id}` encodes each value as one part.
 * @param {TemplateStringsArray} words
 * @param {(string | number)[]} values
 */
export function route(words, ...values) {
  return String.raw(words, ...values.map(encodeURIComponent));
}

/**
 * With its question mark, unless it is empty.
 * @param {Query} query
 */
export function queryString(query) {
  const written = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (String(value ?? "") !== "") written.set(name, String(value));
  }
  return written.size > 0 ? `?${written}` : "";
}

/**
 * A value as a filter spells it.
 * @param {string} value
 */
export function quoted(value) {
  return JSON.stringify(value);
}

/** @param {unknown} error */
export function wasAborted(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/**
 * @param {unknown} error
 * @param {number[]} statuses
 */
export function hasStatus(error, ...statuses) {
  return error instanceof ApiError && statuses.includes(error.status);
}

/**
 * For a `catch`: null for what does not exist, and any other failure again.
 * @param {unknown} error
 */
export function unlessMissing(error) {
  if (hasStatus(error, 404)) return null;
  throw error;
}

/** @param {Response} reply */
async function problemOf(reply) {
  // A proxy in front may answer with a page of its own.
  const problem = await reply.json().catch(() => ({}));
  const detail = problem.detail ?? `the server answered with status ${reply.status}`;
  return new ApiError(reply.status, detail, problem.parameter);
}

export class Api {
  /**
   * @param {object} settings
   * @param {string} [settings.catalog] Paths that start without a slash are below this one.
   * @param {string} [settings.key]
   * @param {AbortSignal} [settings.signal] Ends the reads that have no signal of their own.
   * @param {(error: ApiError) => void} [settings.onKeyRefused]
   */
  constructor({ catalog = "main", key = "", signal, onKeyRefused }) {
    this.catalog = catalog;
    this.key = key;
    this.signal = signal;
    this.onKeyRefused = onKeyRefused;
  }

  /**
   * @param {string} path
   * @param {Query} query
   */
  address(path, query = {}) {
    const start = path.startsWith("/") ? "" : route`/v1/catalogs/${this.catalog}/`;
    return start + path + queryString(query);
  }

  /**
   * For those who need headers, or a body that is no JSON. It throws unless the status is 2xx.
   * @param {string} method
   * @param {string} path
   * @param {Options} options
   */
  async send(method, path, { query, body, headers, signal } = {}) {
    const isJson = body !== undefined && !(body instanceof Blob);
    const reply = await fetch(this.address(path, query), {
      method,
      headers: {
        ...(this.key && { Authorization: `Bearer ${this.key}` }),
        ...(isJson && { "Content-Type": "application/json" }),
        ...headers,
      },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: signal ?? (method === "GET" ? this.signal : undefined),
      cache: "no-cache",
    }).catch((error) => {
      throw wasAborted(error) ? error : new ApiError(0, "the server cannot be reached");
    });
    if (reply.ok) return reply;

    const problem = await problemOf(reply);
    if (reply.status === 401) this.onKeyRefused?.(problem);
    throw problem;
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Options} [options]
   * @returns {Promise<any>} Null for an answer with no content.
   */
  async call(method, path, options) {
    const reply = await this.send(method, path, options);
    return reply.status === 204 ? null : reply.json();
  }

  /**
   * @param {string} path
   * @param {Query} [query]
   * @param {AbortSignal} [signal]
   */
  get(path, query, signal) {
    return this.call("GET", path, { query, signal });
  }

  /**
   * @param {string} path
   * @param {unknown} body
   * @param {AbortSignal} [signal]
   */
  post(path, body = {}, signal) {
    return this.call("POST", path, { body, signal });
  }
}
