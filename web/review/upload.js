/** Uploads a feed. Each change to how it is read is previewed by the server. */

import { checkbox, field, form } from "../console/forms.js";
import { card, columns, page } from "../console/layout.js";
import { ApiError, route, wasAborted } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { deferred, notice } from "../shared/states.js";
import { afterPause } from "../shared/timing.js";
import { listReleases, listSources } from "./answers.js";
import { columnMapping } from "./upload_columns.js";
import { fileChoice } from "./upload_file.js";
import { readingOptions } from "./upload_options.js";
import { previewContent, verdict } from "./upload_preview.js";
import { importUpload } from "./upload_progress.js";
import { isPreviewedInPart, previewUpload } from "./upload_send.js";
import { optionAtFault, plainWords, throwPlainly } from "./wording.js";

/** @import { Visit } from "../console/sections.js" */
/** @import { Preview, Source } from "./answers.js" */
/** @import { Upload } from "./upload_send.js" */

const PAUSE_MILLISECONDS = 250;

class Uploader {
  /** @type {Preview | null} */
  preview = null;
  previewing = new AbortController();
  verdict = element("div", { class: "stack", role: "status" });
  results = element("div", { class: "stack review-results" });
  progress = element("div", { class: "review-progress", hidden: true });
  hold = checkbox();
  consent = checkbox({ name: "consent" });
  consentField = field(
    "Replace the sample shop",
    this.consent,
    "Real feeds never mix with it: its offers, prices, pages and events all go.",
  );

  /**
   * @param {Visit} visit
   * @param {Source[]} sources
   * @param {boolean} isFirst Whether the catalog has had no release.
   */
  constructor(visit, sources, isFirst) {
    this.visit = visit;
    this.previewSoon = afterPause(() => this.showPreview(), PAUSE_MILLISECONDS);
    this.options = readingOptions(isFirst, () => this.onChange());
    this.mapping = columnMapping(visit.catalog, () => this.onChange());
    this.file = fileChoice(visit, sources, (isNewFile) => {
      if (isNewFile) this.mapping.startOver();
      this.onChange();
    });
    this.consentField.hidden = true;
    this.form = form(
      { submit: () => this.submit(), label: "Import" },
      this.options.shown,
      this.verdict,
      columns(
        this.mapping.shown,
        card({ title: "Preview", lead: "Nothing is stored until you import." }, this.results),
      ),
      field("Hold it for review, even if it looks fine", this.hold),
      this.consentField,
      this.progress,
    );
    this.form.hidden = true;
    // Enter in an option is no reason to replace a source.
    this.form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
    });
    visit.guard(this.file.hasFile);
  }

  /** @returns {Upload} */
  upload() {
    const patch = this.mapping.patch();
    const map = Object.keys(patch).length > 0 && { map: JSON.stringify(patch) };
    return { ...this.file.chosen(), options: { ...this.options.touched, ...map } };
  }

  onChange() {
    if (!this.file.hasFile()) return;
    this.previewing.abort();
    this.form.hidden = false;
    this.form.querySelector(".form-problem")?.toggleAttribute("hidden", true);
    this.results.setAttribute("aria-busy", "true");
    if (!this.verdict.hasChildNodes()) fill(this.verdict, notice("info", "Reading the file…"));
    this.previewSoon();
  }

  async showPreview() {
    const { api, catalog } = this.visit;
    this.previewing = new AbortController();
    const signal = AbortSignal.any([this.previewing.signal, this.visit.signal]);
    try {
      const upload = this.upload();
      this.preview = await previewUpload(api, upload, signal);
      fill(this.verdict, verdict(catalog, this.preview, isPreviewedInPart(upload.file)));
      this.options.update(this.preview, optionAtFault(this.preview.error ?? ""));
    } catch (error) {
      if (wasAborted(error) || !(error instanceof Error)) return;
      this.preview = null;
      fill(this.verdict, notice("bad", plainWords(error.message)));
      this.options.update(null, error instanceof ApiError ? error.parameter : undefined);
    }
    this.mapping.update(this.preview);
    this.consentField.hidden = !this.preview?.replaces_sample;
    fill(this.results, previewContent(catalog, this.preview));
    this.results.removeAttribute("aria-busy");
  }

  async submit() {
    // What is known to fail is not worth sending, and what was typed a moment ago is not known yet.
    const upload = this.upload();
    const { error, replaces_sample } = await previewUpload(
      this.visit.api,
      upload,
      this.visit.signal,
    ).catch(throwPlainly);
    if (error) throwPlainly(new ApiError(400, error));
    if (replaces_sample && !this.consent.checked) {
      this.consentField.hidden = false;
      throw new ApiError(
        400,
        "this would replace the sample shop; tick the box to agree",
        "consent",
      );
    }
    await importUpload(this.visit, upload, { hold: this.hold.checked, place: this.progress });
    this.visit.go(route`review/sources/${upload.source}`);
  }
}

/** @param {Visit} visit */
export function uploadPage(visit) {
  const content = deferred(
    () => Promise.all([listSources(visit.api), listReleases(visit.api)]),
    ([sources, releases]) => {
      const uploader = new Uploader(visit, sources, releases.length === 0);
      return [uploader.file.shown, uploader.form];
    },
  );
  return page(
    { title: "Upload a feed", back: { label: "Review", href: visit.link("review") } },
    content,
  );
}
