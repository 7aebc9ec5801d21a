/** Sends a file to be previewed or imported. */

import { ApiError, route } from "../shared/api.js";

/** @import { Api } from "../shared/api.js" */
/** @import { Preview, Report } from "./answers.js" */

/**
 * @typedef {object} Upload
 * @property {File} file
 * @property {string} source
 * @property {Record<string, string>} options An empty one forgets what is remembered.
 */

const MEBIBYTE = 1024 * 1024;
export const LARGEST_UPLOAD = 2048 * MEBIBYTE;

// The server unpacks a little over 16 MiB before it reads any row, to know a bomb.
const LARGEST_PREVIEW = 20 * MEBIBYTE;

/** @param {File} file */
export function isPreviewedInPart(file) {
  return file.size > LARGEST_PREVIEW;
}

/**
 * @param {Upload} upload
 * @param {"preview" | "upload"} action
 * @param {Record<string, string>} more
 */
function pathOf({ file, source, options }, action, more) {
  const query = new URLSearchParams({ file_name: file.name, ...options, ...more });
  return route`sources/${source}/${action}?` + query;
}

/**
 * Every change of an option sends it again, so of a large file only the start is sent.
 * @param {Api} api
 * @param {Upload} upload
 * @param {AbortSignal} signal
 * @returns {Promise<Preview>}
 */
export async function previewUpload(api, upload, signal) {
  const path = pathOf(upload, "preview", { partial: String(isPreviewedInPart(upload.file)) });
  const { sources } = await api.post(path, upload.file.slice(0, LARGEST_PREVIEW), signal);
  return sources.find((/** @type {Preview} */ each) => each.source === upload.source);
}

/**
 * @param {Api} api
 * @param {XMLHttpRequest} request
 */
function problemOf(api, { status, response }) {
  const unanswered =
    status === 0
      ? "the upload broke off; check the connection, and choose the file again if it has changed"
      : `the server answered with status ${status}`;
  const problem = new ApiError(status, response?.detail ?? unanswered, response?.parameter);
  if (status === 401) api.onKeyRefused?.(problem);
  return problem;
}

/**
 * Only XMLHttpRequest tells how much of a body has gone.
 * @param {Api} api
 * @param {Upload} upload
 * @param {{ hold: boolean, signal: AbortSignal, onProgress: (bytes: number) => void }} how
 * @returns {Promise<Report>}
 */
export function sendUpload(api, upload, { hold, signal, onProgress }) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", api.address(pathOf(upload, "upload", { hold: String(hold) })));
    request.responseType = "json";
    request.setRequestHeader("Authorization", `Bearer ${api.key}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.addEventListener("progress", ({ loaded }) => onProgress(loaded));
    request.addEventListener("loadend", () => {
      if (signal.aborted) reject(signal.reason);
      else if (request.status === 200) resolve(request.response);
      else reject(problemOf(api, request));
    });
    signal.addEventListener("abort", () => request.abort());
    request.send(upload.file);
  });
}
