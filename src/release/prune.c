#include "release/prune.h"

#include "base/clock.h"
#include "release/catalog_config.h"
#include "release/snapshot_files.h"

enum { KEPT_INDEXES = 2 };

/* Each source keeps the import before its live one, however many releases others have made since,
 * so that it can always be rolled back. */
static const char prune_snapshots[] =
    "DELETE FROM snapshots WHERE same_as IS NULL"
    " AND file NOT IN (SELECT snapshot FROM release_sources)"
    " AND file NOT IN (SELECT snapshot FROM holds)"
    " AND file NOT IN (SELECT coalesce(" PREVIOUS_SNAPSHOT ", '') FROM sources"
    "  LEFT JOIN release_sources ON release = ? AND release_sources.source = name"
    "  LEFT JOIN snapshots AS live ON live.file = snapshot WHERE NOT is_retired)";

static const char prune_sources[] = "DELETE FROM sources WHERE is_retired AND written_at IS NULL"
                                    " AND name NOT IN (SELECT source FROM retirements) AND name "
                                    "NOT IN (SELECT source FROM snapshots)";

status prune_catalog(catalog *target, int64_t live_release, error *err)
{
    catalog_config config;
    arena pool = {0};
    status result = catalog_config_read(&config, target, &pool, err);

    arena_free(&pool);
    if (result != STATUS_OK)
        return result;

    sql_value oldest_hold = sql_integer(clock_now() - config.keep_held_days * SECONDS_PER_DAY);
    const sql steps[] = {
        SQL_WITH("DELETE FROM releases WHERE number <= ?",
                 sql_integer(live_release - config.keep_releases)),
        SQL_WITH("DELETE FROM index_files WHERE release <= ?",
                 sql_integer(live_release - KEPT_INDEXES)),
        /* Otherwise "not modified" would pass for agreement with the live offers. */
        SQL_WITH("UPDATE sources SET validators = NULL WHERE name IN (SELECT source FROM holds "
                 "WHERE held_at < ?)",
                 oldest_hold),
        SQL_WITH("DELETE FROM holds WHERE held_at < ?", oldest_hold),
        SQL_WITH(prune_snapshots, sql_integer(live_release)),
        SQL(prune_sources),
        SQL("DELETE FROM offer_counts WHERE source NOT IN (SELECT name FROM sources)"),
    };

    return database_execute_all(target->db, steps, COUNT_OF(steps), err);
}
