import { page } from "../console/layout.js";

export function show() {
  return page({ title: "Review" });
}
