#include "sync/database_connectors.h"

#include "base/variables.h"
#include "sync/database_link.h"
#include "sync/poll_follower.h"
#include "sync/postgres_follower.h"

__attribute__((unused)) static status check_url(json_object *settings, database_family wanted,
                                                error *err)
{
    const char *url = json_member_string(settings, "url");

    if (database_family_of(url) == wanted ||
        (database_family_of(url) == FAMILY_UNKNOWN && variables_occur(slice_of(url))))
        return STATUS_OK;
    return error_set(err, STATUS_INVALID, "url: write it like %s://user:password@host/database",
                     wanted == FAMILY_POSTGRES ? "postgres" : "mysql");
}

#ifdef AISLE_HAS_POSTGRES

static status check_postgres(json_object *settings, error *err)
{
    json_object *watched = json_member(settings, "watch");

    if ((watched != NULL) == poll_is_chosen(settings))
        return error_set(err, STATUS_INVALID,
                         "give either `watch`, such as {products: id}, for logical replication, or "
                         "`poll`, such as {column: updated_at}");
    if (watched == NULL)
        return check_url(settings, FAMILY_POSTGRES, err);
    if (json_object_object_length(watched) == 0)
        return error_set(err, STATUS_INVALID, "watch: name a table, such as {products: id}");
    json_object_object_foreach (watched, name, rules) {
        if (listed_count(rules) == 0)
            return error_set(
                err, STATUS_INVALID,
                "watch.%s: give the column that has the offer's id, or a query with $1", name);
    }
    return check_url(settings, FAMILY_POSTGRES, err);
}

static bool may_have_slot(const live_run *run)
{
    return !poll_is_chosen(live_run_settings(run)) ||
           json_member(json_member(live_run_checkpoint(run), "position"), "lsn") != NULL;
}

static status retire_postgres(live_run *run, error *err)
{
    return may_have_slot(run) ? postgres_retire(run, err) : STATUS_OK;
}

static status follow_postgres(live_run *run, error *err)
{
    json_object *settings = live_run_settings(run);
    status result = check_url(settings, FAMILY_POSTGRES, err);

    if (result != STATUS_OK)
        return result;
    if (!poll_is_chosen(settings))
        return postgres_follow(run, err);
    /* It may have been replicated until now. */
    result = retire_postgres(run, err);
    return result == STATUS_OK ? poll_follow(run, err) : result;
}

static const json_rule postgres_members[] = {
    ROW_STORE_RULES,
    {"watch", RULE_MAP,
     .each = &(
         json_rule){.kind = RULE_LIST, .takes_one = true, .each = &(json_rule){.kind = RULE_TEXT}}},
    {"publication", .kind = RULE_TEXT},
    {"poll", RULE_OBJECT, .members = poll_rules},
    {0},
};

const connector postgres_connector = {
    "postgres",      postgres_members, check_postgres,
    follow_postgres, row_store_replay, .retire = retire_postgres,
};

#else
const connector postgres_connector = {"postgres", .missing = POSTGRES_MISSING};
#endif

#ifdef AISLE_HAS_MYSQL

static status check_mysql(json_object *settings, error *err)
{
    return check_url(settings, FAMILY_MYSQL, err);
}

static const json_rule mysql_members[] = {
    ROW_STORE_RULES,
    {"poll", RULE_OBJECT, .members = poll_rules},
    {0},
};

const connector mysql_connector = {"mysql", mysql_members, check_mysql, poll_follow,
                                   .replay = row_store_replay};
const connector mariadb_connector = {"mariadb", mysql_members, check_mysql, poll_follow,
                                     .replay = row_store_replay};

#else
const connector mysql_connector = {"mysql", .missing = MYSQL_MISSING};
const connector mariadb_connector = {"mariadb", .missing = MYSQL_MISSING};
#endif
