#include "store/schemas.h"

#include <stddef.h>

const char *const control_migrations[] = {
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);"
    "CREATE TABLE catalogs (name TEXT PRIMARY KEY, folder TEXT NOT NULL);"
    "CREATE TABLE keys ("
    "  id TEXT PRIMARY KEY,"
    "  hash TEXT NOT NULL,"
    "  role TEXT NOT NULL,"
    "  name TEXT,"
    "  created_at INTEGER NOT NULL,"
    "  catalogs JSON_TEXT,"
    "  channels JSON_TEXT,"
    "  sources JSON_TEXT,"
    "  filter TEXT,"
    "  rate_limit TEXT,"
    "  expires_at INTEGER);"
    "CREATE TABLE audit_log ("
    "  number INTEGER PRIMARY KEY,"
    "  at INTEGER NOT NULL,"
    "  who TEXT NOT NULL,"
    "  catalog TEXT,"
    "  action TEXT NOT NULL,"
    "  outcome TEXT NOT NULL);"
    "CREATE INDEX audit_log_by_catalog ON audit_log (catalog);"
    "INSERT INTO settings VALUES ('secret', hex(randomblob(32)));",
    NULL,
};

const char *const catalog_migrations[] = {
    "CREATE TABLE config ("
    "  section TEXT NOT NULL,"
    "  revision INTEGER NOT NULL,"
    "  author TEXT NOT NULL,"
    "  created_at INTEGER NOT NULL,"
    "  value JSON_TEXT NOT NULL,"
    "  PRIMARY KEY (section, revision));"
    "CREATE TABLE sources ("
    "  name TEXT PRIMARY KEY,"
    "  settings JSON_TEXT NOT NULL,"
    "  is_retired INTEGER NOT NULL DEFAULT 0," /* kept so that a rollback can bring it back */
    "  checked_at INTEGER,"
    "  confirmed_at INTEGER," /* when its feed last agreed with what is live */
    "  error TEXT,"           /* of the last import */
    "  validators JSON_TEXT," /* of the last download */
    "  tried TEXT,"           /* an assembly that its live snapshot was not released with */
    "  written_at INTEGER,"   /* its last live change, in microseconds, until it is removed */
    "  letters_dropped INTEGER NOT NULL DEFAULT 0," /* dead ones, past the limit */
    "  reconciliation JSON_TEXT,"                   /* the last one's report */
    "  reconciled_at INTEGER,"
    "  loaded TEXT,"   /* the last load from its database that was completed */
    "  refused TEXT);" /* the digest of the snapshot that was last rejected or rolled back */
    "CREATE TABLE snapshots ("
    "  file TEXT PRIMARY KEY,"
    "  source TEXT NOT NULL,"
    "  offers INTEGER NOT NULL,"
    "  imported_at INTEGER NOT NULL," /* when its feed was read, in microseconds */
    "  digest TEXT NOT NULL,"         /* of its offers */
    "  assembly TEXT NOT NULL,"       /* of the rules and supplements that went into it */
    "  is_edited INTEGER NOT NULL,"   /* its offers are not all that its feed had */
    "  was_released INTEGER NOT NULL DEFAULT 0,"
    "  same_as TEXT UNIQUE REFERENCES snapshots ON DELETE CASCADE," /* a later feed, same offers */
    "  difference JSON_TEXT NOT NULL);"
    "CREATE INDEX snapshots_by_source ON snapshots (source, imported_at);"
    "CREATE TABLE holds ("
    "  source TEXT PRIMARY KEY,"
    "  snapshot TEXT NOT NULL REFERENCES snapshots,"
    "  reasons JSON_TEXT NOT NULL,"
    "  held_at INTEGER NOT NULL);"
    "CREATE TABLE checkpoints ("
    "  source TEXT PRIMARY KEY,"
    "  value JSON_TEXT NOT NULL);"
    "CREATE TABLE retirements (" /* of live sources whose upstream has yet to be told */
    "  source TEXT PRIMARY KEY,"
    "  settings JSON_TEXT NOT NULL,"
    "  checkpoint JSON_TEXT,"
    "  retired_at INTEGER NOT NULL);"
    "CREATE TABLE pauses (since INTEGER NOT NULL);" /* see pause.h */
    "CREATE TABLE dead_letters ("
    "  number INTEGER PRIMARY KEY AUTOINCREMENT,"
    "  source TEXT NOT NULL,"
    "  place TEXT NOT NULL,"
    "  reason TEXT NOT NULL,"
    "  failed_at INTEGER NOT NULL,"
    "  bytes INTEGER NOT NULL," /* of the message before it was cut */
    "  message TEXT NOT NULL,"
    "  UNIQUE (source, place));"
    "CREATE TABLE offer_counts ("
    "  source TEXT NOT NULL,"
    "  day INTEGER NOT NULL,"
    "  highest INTEGER NOT NULL,"
    "  PRIMARY KEY (source, day)) WITHOUT ROWID;"
    "CREATE TABLE releases ("
    "  number INTEGER PRIMARY KEY,"
    "  created_at INTEGER NOT NULL,"
    "  language TEXT NOT NULL,"
    "  currency TEXT NOT NULL,"
    "  products_by TEXT NOT NULL,"
    "  is_sample INTEGER NOT NULL,"
    "  cause TEXT NOT NULL,"
    "  restores INTEGER NOT NULL,"
    "  generation TEXT NOT NULL,"
    "  folded_at INTEGER NOT NULL," /* this, the generation and the next change with each fold */
    "  change_files JSON_TEXT NOT NULL,"
    "  floors JSON_TEXT NOT NULL,"
    "  private_fields TEXT,"
    "  is_records INTEGER NOT NULL,"
    "  fields TEXT,"
    "  time_zone TEXT);"
    "CREATE TABLE change_log ("
    "  position INTEGER PRIMARY KEY,"
    "  checksum INTEGER NOT NULL,"
    "  records BLOB NOT NULL);"
    "CREATE TABLE release_sources ("
    "  release INTEGER NOT NULL REFERENCES releases ON DELETE CASCADE,"
    "  source TEXT NOT NULL,"
    "  snapshot TEXT NOT NULL REFERENCES snapshots,"
    "  is_supplement INTEGER NOT NULL,"
    "  PRIMARY KEY (release, source)) WITHOUT ROWID;"
    "CREATE INDEX release_sources_by_snapshot ON release_sources (snapshot);"
    "CREATE TABLE pricing_versions ("
    "  number INTEGER PRIMARY KEY,"
    "  created_at INTEGER NOT NULL,"
    "  author TEXT,"
    "  cause TEXT NOT NULL,"
    "  rules_revision INTEGER," /* of the section `pricing` */
    "  fetched_rates JSON_TEXT,"
    "  fixed_file TEXT);"
    "CREATE TABLE rate_checks (" /* one row, of the last fetch */
    "  held JSON_TEXT,"
    "  date TEXT,"
    "  checked_at INTEGER,"
    "  error TEXT);"
    "INSERT INTO rate_checks DEFAULT VALUES;"
    "CREATE TABLE popularity_versions (" /* the last two */
    "  number INTEGER PRIMARY KEY,"
    "  file TEXT," /* unless it has no scores */
    "  digest INTEGER NOT NULL,"
    "  computed_for INTEGER," /* this and the next two are of the last update that came to it */
    "  checked_at INTEGER,"
    "  settings TEXT);"
    "CREATE TABLE index_files ("
    "  release INTEGER NOT NULL REFERENCES releases ON DELETE CASCADE,"
    "  file TEXT NOT NULL,"
    "  PRIMARY KEY (release, file)) WITHOUT ROWID;",
    "CREATE TABLE pages ("
    "  slug TEXT PRIMARY KEY,"
    "  is_published INTEGER NOT NULL,"
    "  category_key TEXT NOT NULL," /* this and the next two are empty for none */
    "  category_slug TEXT NOT NULL,"
    "  brand_key TEXT NOT NULL,"
    "  created_at INTEGER NOT NULL,"
    "  updated_at INTEGER NOT NULL,"
    "  summary JSON_TEXT NOT NULL," /* all its members but the next two */
    "  search JSON_TEXT,"
    "  body TEXT NOT NULL,"
    "  html TEXT NOT NULL,"
    "  is_sample INTEGER NOT NULL);"
    "CREATE INDEX pages_by_attachment ON pages (category_key, brand_key, is_published);"
    "CREATE TABLE page_revision (number INTEGER NOT NULL);" /* one row */
    "INSERT INTO page_revision VALUES (0);",
    NULL,
};
