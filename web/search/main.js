/** The Search section: the playground, synonyms, rules and plugins. */

import { hasCatalog, nothingYet } from "../console/first_feed.js";
import { page } from "../console/layout.js";
import { empty } from "../shared/states.js";
import { playground } from "./playground.js";
import { plugins } from "./plugins.js";
import { ruleEditor } from "./rule_editor.js";
import { rules } from "./rules.js";
import { synonyms } from "./synonyms.js";

/** @import { Visit } from "../console/sections.js" */

const TABS = [
  { name: "", label: "Playground", show: playground },
  { name: "synonyms", label: "Synonyms", show: synonyms },
  { name: "rules", label: "Rules", show: rules },
  { name: "plugins", label: "Plugins", show: plugins },
];

/** @param {Visit} visit */
export function show(visit) {
  const [name = "", id] = visit.path;
  const title = "Search";
  if (!hasCatalog(visit)) return page({ title }, nothingYet(visit));
  if (name === "new-rule") return ruleEditor(visit, null);
  if (name === "rules" && id !== undefined) return ruleEditor(visit, id);

  const tabs = TABS.map((tab) => ({
    label: tab.label,
    href: visit.link(tab.name ? `search/${tab.name}` : "search"),
    isCurrent: tab.name === name,
  }));
  const content = TABS.find((tab) => tab.name === name)?.show(visit);
  return page(
    { title, lead: "See what a search finds and why, and steer it.", tabs },
    content ?? empty({ title: "There is no such page", text: "Choose one of the tabs." }),
  );
}
