#ifdef AISLE_HAS_POSTGRES

#include "sync/postgres_slot.h"

#include "base/clock.h"

enum { OLDEST_SERVER = 130000, NAP_MILLISECONDS = 20, RELEASE_SECONDS = 5 };

/* Asks until the one value is true. STATUS_CONFLICT: it never was. */
static status wait_for(postgres_link *link, postgres_statement question, int64_t seconds,
                       error *err)
{
    int64_t deadline = clock_microseconds() + seconds * MICROSECONDS_PER_SECOND;

    do {
        json_object *row;
        status result = postgres_select_one(&row, link, question, err);
        bool is_so = json_object_get_boolean(json_member(row, "is_so")) != 0;

        json_object_put(row);
        if (result != STATUS_OK || is_so)
            return result;
        if (!live_run_sleep(link->base.run, NAP_MILLISECONDS))
            return run_stopped(err);
    } while (clock_microseconds() < deadline);
    return STATUS_CONFLICT;
}

status slot_check_server(postgres_link *link, error *err)
{
    json_object *row;

    if (PQserverVersion(link->connection) < OLDEST_SERVER)
        return error_set(err, STATUS_INVALID,
                         "`watch` needs PostgreSQL 13 or later; use `poll` instead");

    status result = postgres_select_one(&row, link, STATEMENT("SHOW wal_level"), err);

    if (result == STATUS_OK && !slice_is(json_slice(json_member(row, "wal_level")), "logical"))
        result =
            error_set(err, STATUS_INVALID,
                      "the server's wal_level is %s; use `poll`, or run this as a superuser and "
                      "restart PostgreSQL: ALTER SYSTEM SET wal_level = logical;",
                      json_member_string(row, "wal_level"));
    json_object_put(row);
    return result;
}

/* Only after a refusal, since hosted servers have their own ways to give the right. */
static status explain_refusal(postgres_link *link, const char *limit, const char *uses, error *err)
{
    char *text = string_format(
        "SELECT CASE WHEN NOT rolsuper AND NOT rolreplication THEN"
        " 'use `poll`, or run this as a superuser: ALTER ROLE ' || quote_ident(rolname) || ' "
        "REPLICATION;'"
        " WHEN (SELECT count(*) FROM %s) >= setting::int THEN"
        " 'run this as a superuser and restart PostgreSQL: ALTER SYSTEM SET ' || name || ' = '"
        " || setting::int + 10 || ';' END AS remedy"
        " FROM pg_roles, pg_settings WHERE rolname = current_user AND name = $1",
        uses);
    const error said = *err;
    json_object *row;

    (void)postgres_select_one(&row, link, STATEMENT_WITH(text, limit), err);
    if (json_member(row, "remedy") != NULL)
        error_write(err, "%s; %s", said.message, json_member_string(row, "remedy"));
    else
        *err = said;
    json_object_put(row);
    free(text);
    return STATUS_SYSTEM;
}

status slot_connect(postgres_link **out, postgres_link *link, error *err)
{
    status result = postgres_connect(out, link->base.run, POSTGRES_REPLICATION, err);

    return result == STATUS_SYSTEM
               ? explain_refusal(link, "max_wal_senders", "pg_stat_replication", err)
               : result;
}

const char *slot_publication(const live_run *run)
{
    const char *given = json_member_string(live_run_settings(run), "publication");

    return given != NULL ? given : live_run_identity(run);
}

static bool is_ours(const live_run *run)
{
    return json_member(live_run_settings(run), "publication") == NULL;
}

/* Such as {16401,16402}. */
static const char *list_parts(buffer *out, const watch_list *watched)
{
    for (size_t i = 0; i < watched->watches.count; i++) {
        const watch *which = &watched->watches.items[i];

        for (size_t at = 0; at < which->parts.count; at++)
            buffer_printf(out, "%c%u", out->length > 0 ? ',' : '{', which->parts.items[at].table);
    }
    buffer_append_byte(out, '}');
    return buffer_string(out);
}

/* `lacking` lists the watched tables that it leaves out. NULL if there is no such publication. */
static status read_publication(json_object **out, postgres_link *link, const watch_list *watched,
                               error *err)
{
    static const char text[] =
        "SELECT p.oid, pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT pubviaroot AS "
        "is_plain,"
        " (SELECT array_agg(oid ORDER BY oid) FROM pg_publication_rel"
        "  WHERE prpubid = p.oid AND prrelid = ANY ($2)) AS entries,"
        " (SELECT string_agg(c.oid::regclass::text, ', ' ORDER BY c.oid) FROM pg_class c"
        "  WHERE c.oid = ANY ($2) AND relkind <> 'p' AND c.oid NOT IN ("
        "   SELECT relid FROM pg_get_publication_tables(pubname))) AS lacking"
        " FROM pg_publication p WHERE pubname = $1";
    buffer parts = {0};
    status result = postgres_select_one(
        out, link,
        STATEMENT_WITH(text, slot_publication(link->base.run), list_parts(&parts, watched)), err);

    buffer_free(&parts);
    return result;
}

status slot_signature(uint64_t *out, postgres_link *link, const watch_list *watched, error *err)
{
    json_object *publication;
    status result = read_publication(&publication, link, watched, err);
    buffer text = {0};

    (void)list_parts(&text, watched);
    buffer_printf(&text, "%s %s", PQdb(link->connection), json_object_to_json_string(publication));
    *out = slice_hash(buffer_slice(&text));
    buffer_free(&text);
    json_object_put(publication);
    return result;
}

status slot_position(uint64_t *out, postgres_link *link, error *err)
{
    json_object *row;
    status result = postgres_select_one(
        &row, link,
        STATEMENT_WITH("SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = $1"
                       " AND database = current_database() AND wal_status <> 'lost'",
                       live_run_identity(link->base.run)),
        err);

    *out = pgoutput_position_parse(json_member_string(row, "confirmed_flush_lsn"));
    json_object_put(row);
    return result;
}

static void write_tables(buffer *out, const watch_list *watched)
{
    string_table written = {0};

    for (size_t i = 0; i < watched->watches.count; i++) {
        size_t count = string_table_count(&written);

        if (string_table_add(&written, slice_of(watched->watches.items[i].table)) == count)
            buffer_printf(out, "%s%s", count > 0 ? ", " : "", watched->watches.items[i].table);
    }
    string_table_free(&written);
}

/* Nothing, if it is right. */
static void write_remedy(buffer *out, postgres_link *link, json_object *publication,
                         const watch_list *watched)
{
    const char *lacking = json_member_string(publication, "lacking");

    if (lacking == NULL && json_object_get_boolean(json_member(publication, "is_plain")))
        return;
    buffer_append_string(out, publication == NULL ? "CREATE PUBLICATION " : "ALTER PUBLICATION ");
    database_link_write_name(out, &link->base, slot_publication(link->base.run));
    if (publication == NULL) {
        buffer_append_string(out, " FOR TABLE ");
        write_tables(out, watched);
    } else if (lacking != NULL) {
        buffer_printf(out, " ADD TABLE %s", lacking);
    } else {
        buffer_append_string(out, " SET (publish = 'insert, update, delete, truncate', "
                                  "publish_via_partition_root = false)");
    }
}

static status drop_publication(postgres_link *link, error *err)
{
    if (!is_ours(link->base.run))
        return STATUS_OK;

    char *text = string_format("DROP PUBLICATION IF EXISTS %s", live_run_identity(link->base.run));
    status result = postgres_run(link, STATEMENT(text), NULL, NULL, err);

    free(text);
    return postgres_was_denied(link) ? STATUS_OK : result;
}

/* Ours is made anew if we may, so that it loses the tables that are no longer watched. */
static status publish(postgres_link *link, const watch_list *watched, error *err)
{
    json_object *publication = NULL;
    buffer remedy = {0};
    status result;

    if ((result = drop_publication(link, err)) == STATUS_OK &&
        (result = read_publication(&publication, link, watched, err)) == STATUS_OK)
        write_remedy(&remedy, link, publication, watched);
    if (remedy.length > 0 && is_ours(link->base.run))
        result = postgres_run(link, STATEMENT(buffer_string(&remedy)), NULL, NULL, err);
    if (remedy.length > 0 && (!is_ours(link->base.run) || postgres_was_denied(link)))
        result = error_set(err, STATUS_INVALID,
                           "the watched tables are not published in full; as their owner or a "
                           "superuser, run: %s;",
                           buffer_string(&remedy));
    buffer_free(&remedy);
    json_object_put(publication);
    return result;
}

/* The server takes a moment to see that a follower has gone. */
static status drop_slot(postgres_link *link, error *err)
{
    const char *name = live_run_identity(link->base.run);
    status result = wait_for(link,
                             STATEMENT_WITH("SELECT count(*) = 0 AS is_so FROM pg_replication_slots"
                                            " WHERE slot_name = $1 AND active",
                                            name),
                             RELEASE_SECONDS, err);

    if (result != STATUS_OK && result != STATUS_CONFLICT)
        return result;
    result = postgres_run(link,
                          STATEMENT_WITH("SELECT pg_drop_replication_slot(slot_name)"
                                         " FROM pg_replication_slots WHERE slot_name = $1",
                                         name),
                          NULL, NULL, err);
    if (postgres_was_denied(link))
        return error_set(err, STATUS_INVALID,
                         "an unused slot keeps the server's WAL; as a superuser, run: SELECT "
                         "pg_drop_replication_slot('%s');",
                         name);
    return result;
}

/* A commit is in the WAL before it is readable, and for long if it waits for a standby. */
static status wait_for_earlier(postgres_link *link, error *err)
{
    json_object *row;
    status result =
        postgres_select_one(&row, link, STATEMENT("SELECT pg_current_xact_id() AS now"), err);

    if (result == STATUS_OK)
        result =
            wait_for(link,
                     STATEMENT_WITH("SELECT pg_snapshot_xmin(pg_current_snapshot()) > $1 AS is_so",
                                    json_member_string(row, "now")),
                     link->base.timeout, err);
    json_object_put(row);
    if (result == STATUS_CONFLICT)
        error_write(err,
                    "the first load waits for older transactions to end; see pg_stat_activity");
    return result;
}

status slot_create(postgres_link *link, postgres_link *stream, const watch_list *watched,
                   error *err)
{
    status result;

    /* A slot cannot be read through a publication that is younger than it. */
    if ((result = drop_slot(link, err)) != STATUS_OK ||
        (result = publish(link, watched, err)) != STATUS_OK)
        return result;

    char *text = string_format("CREATE_REPLICATION_SLOT %s LOGICAL pgoutput NOEXPORT_SNAPSHOT",
                               live_run_identity(link->base.run));

    result = postgres_run(stream, STATEMENT(text), NULL, NULL, err);
    free(text);
    if (result == STATUS_SYSTEM && stream->state[0] == '\0')
        error_prefix(err, "a new slot waits for all open transactions to end: ");
    else if (result == STATUS_SYSTEM)
        return explain_refusal(link, "max_replication_slots", "pg_replication_slots", err);
    return result == STATUS_OK ? wait_for_earlier(link, err) : result;
}

status slot_retire(postgres_link *link, error *err)
{
    status result = drop_slot(link, err);

    return result == STATUS_OK ? drop_publication(link, err) : result;
}

#endif
