/** Shows an upload while it is sent and then imported. */

import { button } from "../console/actions.js";
import { progressBar } from "../console/layout.js";
import { ApiError } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { announce } from "./source_actions.js";
import { fileSize } from "./upload_file.js";
import { sendUpload } from "./upload_send.js";
import { throwPlainly } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Upload } from "./upload_send.js" */

/**
 * It throws if the import fails, so that the page stays as it was.
 * @param {Visit} visit
 * @param {Upload} upload
 * @param {{ hold: boolean, place: HTMLElement }} how
 */
export async function importUpload(visit, upload, { hold, place }) {
  const stopping = new AbortController();
  const size = upload.file.size;
  const bar = progressBar("Upload", 0, size);
  const words = element("span", { class: "soft" });
  const stop = button("Stop", () => stopping.abort(), { look: "small" });

  /** @param {number} bytes */
  function onProgress(bytes) {
    bar.value = bytes;
    // Once the server has it all, the import goes on whatever the browser does.
    stop.hidden = bytes >= size;
    words.textContent =
      bytes < size ? `Sent ${fileSize(bytes)} of ${fileSize(size)}` : "Importing…";
  }

  onProgress(0);
  fill(place, bar, words, stop);
  place.hidden = false;
  try {
    const report = await sendUpload(visit.api, upload, {
      hold,
      onProgress,
      signal: AbortSignal.any([stopping.signal, visit.signal]),
    });
    const error = report.sources.find((each) => each.source === upload.source)?.error;
    if (error) throw new ApiError(400, error);
    announce(visit, upload.source, report);
  } catch (error) {
    throwPlainly(error);
  } finally {
    place.hidden = true;
  }
}
