/** Line drawings on a grid of 24 by 24. */

import { shape } from "./dom.js";

const PATHS = {
  alert: "M12 4 2.5 20h19ZM12 10v4M12 17v.2",
  analytics: "M4 4v16h16M8.5 16v-4M13 16V8M17.5 16v-6",
  bag: "M5 8h14l1 12H4ZM9 11V7a3 3 0 0 1 6 0v4",
  calendar: "M4 6h16v14H4ZM4 10h16M8 3.5v4M16 3.5v4",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "m6 6 12 12M18 6 6 18",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  down: "m6 9 6 6 6-6",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  edit: "m4 20 1-4.5L16 4.5 19.5 8l-11 11ZM14 6.5l3.5 3.5",
  empty: "M3 13 6 5h12l3 8v6H3ZM3 13h5.5l1 2.5h5l1-2.5H21",
  external: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  filter: "M4 7h16M7 12h10M10 17h4",
  hide: "M3 12s3.5-6 9-6 9 6 9 6-3.5 6-9 6-9-6-9-6ZM4 20 20 4",
  history: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 1.5",
  image: "M4 5h16v14H4ZM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9v.2",
  info: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 11v5.5M12 7.8V8",
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM11.3 12.3 20 3.5M16.5 7l3 3",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9.5",
  left: "m15 6-6 6 6 6",
  menu: "M4 7h16M4 12h16M4 17h16",
  overview: "M4 4h7v9H4ZM14 4h6v5h-6ZM14 12h6v8h-6ZM4 16h7v4H4Z",
  page: "M6 3h8l4 4v14H6ZM14 3v4h4M9 12h6M9 16h6",
  pin: "M9 4h6l-.5 6 3.5 4H6l3.5-4ZM12 14v6.5",
  plus: "M12 5v14M5 12h14",
  pricing: "M4 4h8l8.5 8.5-8 8L4 12ZM8.5 8.5v.2",
  review: "M8 5H5v16h14V5h-3M8.5 3h7v4h-7ZM8.5 14l2.5 2.5 4.5-5",
  right: "m9 6 6 6-6 6",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 20 20",
  trash: "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13",
  up: "m6 15 6-6 6 6",
  upload: "M12 16V5M7.5 9.5 12 5l4.5 4.5M5 20h14",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * It is decoration, so what it stands for needs words beside it.
 * @param {IconName} name
 */
export function icon(name) {
  return shape(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    shape("path", { d: PATHS[name] }),
  );
}
