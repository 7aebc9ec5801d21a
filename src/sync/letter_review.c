#include "sync/letter_review.h"

#include "release/source_state.h"
#include "sync/live_open.h"

#include <inttypes.h>

enum { LISTED_BYTES = 1000 };

status letter_number_parse(int64_t *out, slice text, error *err)
{
    if (slice_to_integer(out, text) && *out > 0)
        return STATUS_OK;
    return error_set(err, STATUS_INVALID,
                     "\"%.*s\" is not a dead letter's number; the list has them",
                     SLICE_ARGUMENTS(slice_excerpt(text)));
}

static status no_such_letter(const letter_choice *choice, error *err)
{
    return error_set(err, STATUS_NOT_FOUND,
                     "%s has no dead letter %" PRId64 "; `aisle dead-letters list %s` shows them",
                     choice->source, choice->number, choice->source);
}

/* The caller closes *target and puts *state, whatever comes of it. */
static status open_source(catalog **target, json_object **state, const letter_choice *choice,
                          error *err)
{
    json_object *states = NULL;
    status result = catalog_open(target, choice->address.data_folder,
                                 slice_of(choice->address.name), CATALOG_EXISTING, err);

    *state = NULL;
    if (result == STATUS_OK && (result = source_states_load(&states, *target, 0, err)) == STATUS_OK)
        result = source_states_find(state, states, choice->source, err);
    json_object_get(*state);
    json_object_put(states);
    return result;
}

static status select_letters(json_object **rows, database *db, const letter_choice *choice,
                             int64_t most_bytes, error *err)
{
    status result = database_select(
        rows, db,
        SQL_WITH(
            "SELECT number, place, reason, failed_at, bytes,"
            " coalesce(substr(CAST(message AS BLOB), 1, ?5), '') AS message FROM dead_letters"
            " WHERE source = ?1 AND ?2 IN (0, number) AND number > ?3 ORDER BY number LIMIT ?4",
            sql_string(choice->source), sql_integer(choice->number),
            sql_integer(choice->number > 0 ? choice->number - 1 : choice->after),
            sql_integer(choice->limit), sql_integer(most_bytes)),
        err);

    for (size_t i = 0; i < json_length(*rows); i++) {
        json_object *row = json_object_array_get_idx(*rows, i);

        json_set_time(row, "failed_at", json_member_integer(row, "failed_at"));
    }
    return result;
}

/* The first that is chosen, or NULL. The caller puts it. */
static status select_whole(json_object **out, database *db, letter_choice choice, error *err)
{
    json_object *rows;

    choice.limit = 1;

    status result = select_letters(&rows, db, &choice, INT32_MAX / 2, err);

    *out = json_length(rows) > 0 ? json_object_get(json_object_array_get_idx(rows, 0)) : NULL;
    json_object_put(rows);
    return result == STATUS_OK && *out == NULL && choice.number > 0 ? no_such_letter(&choice, err)
                                                                    : result;
}

static json_object *report_new(const letter_choice *choice)
{
    json_object *report = json_object_new_object();

    json_set_string(report, "source", choice->source);
    return report;
}

status letters_list(json_object **report, const letter_choice *choice, error *err)
{
    letter_choice one_more = *choice;
    json_object *state;
    json_object *rows;
    catalog *target;
    status result = open_source(&target, &state, choice, err);

    *report = NULL;
    one_more.limit++;
    if (result == STATUS_OK &&
        (result = select_letters(&rows, target->db, &one_more, LISTED_BYTES, err)) == STATUS_OK) {
        size_t limit = (size_t)choice->limit;

        *report = report_new(choice);
        json_set_integer(*report, "total", json_member_integer(state, "dead_letters"));
        json_set_integer(*report, "dropped", json_member_integer(state, "letters_dropped"));
        json_object_object_add(*report, "next", NULL);
        if (json_length(rows) > limit && json_object_array_del_idx(rows, limit, 1) == 0 &&
            limit > 0)
            json_set_integer(
                *report, "next",
                json_member_integer(json_object_array_get_idx(rows, limit - 1), "number"));
        json_object_object_add(*report, "dead_letters", rows);
    }
    json_object_put(state);
    catalog_close(target);
    return result;
}

status letters_show(json_object **report, const letter_choice *choice, error *err)
{
    json_object *state;
    catalog *target;
    status result = open_source(&target, &state, choice, err);

    *report = NULL;
    if (result == STATUS_OK)
        result = select_whole(report, target->db, *choice, err);
    json_object_put(state);
    catalog_close(target);
    return result;
}

static status select_count(int64_t *out, database *db, sql statement, error *err)
{
    json_object *row;
    status result = database_select_one(&row, db, statement, err);

    *out = json_member_integer(row, "count");
    json_object_put(row);
    return result;
}

static status replay_one(int64_t *failed, live_run *run, json_object *letter, error *err)
{
    slice place = json_slice(json_member(letter, "place"));
    slice message = json_slice(json_member(letter, "message"));

    live_run_settle_letter(run, place);

    status result = live_run_connector(run)->replay(run, place, message, err);

    if (result != STATUS_OK || (result = live_run_commit(run, NULL, err)) != STATUS_OK) {
        live_run_hide_secrets(run, err);
        return result;
    }
    return select_count(
        failed, live_run_catalog(run)->db,
        SQL_WITH("SELECT count(*) AS count FROM dead_letters WHERE source = ? AND place = ?",
                 sql_string(live_run_source(run)), sql_slice(place)),
        err);
}

/* Letters that arrive meanwhile, or fail again, are numbered past `last`. */
static status replay_chosen(json_object *report, live_run *run, letter_choice choice, error *err)
{
    database *db = live_run_catalog(run)->db;
    int64_t counts[2] = {0};
    int64_t last;
    status result =
        select_count(&last, db, SQL("SELECT max(number) AS count FROM dead_letters"), err);

    for (bool has_more = true; result == STATUS_OK && has_more;) {
        json_object *letter;
        int64_t failed;

        result = select_whole(&letter, db, choice, err);
        choice.after = json_member_integer(letter, "number");
        has_more = letter != NULL && choice.after <= last;
        if (has_more && (result = replay_one(&failed, run, letter, err)) == STATUS_OK)
            counts[failed > 0]++;
        has_more &= choice.number == 0;
        json_object_put(letter);
    }
    json_set_integer(report, "replayed", counts[0]);
    json_set_integer(report, "failed", counts[1]);
    return result;
}

status letters_replay(json_object **report, const letter_choice *choice, change_writers *writers,
                      void (*warn)(const char *message), error *err)
{
    json_object *made = report_new(choice);
    live_run *run;
    status result = live_run_open(
        &run, &(live_options){choice->address, choice->source, .writers = writers, .warn = warn},
        err);

    if (result == STATUS_OK && live_run_connector(run)->replay == NULL)
        result = error_set(err, STATUS_INVALID,
                           "a source of type %s cannot replay; correct the record upstream",
                           live_run_connector(run)->type);
    if (result == STATUS_OK)
        result = replay_chosen(made, run, *choice, err);
    *report = result == STATUS_OK ? json_object_get(made) : NULL;
    json_object_put(made);
    live_run_close(run);
    return result;
}

static status discard(int64_t *count, database *db, const letter_choice *choice, error *err)
{
    status result =
        database_execute(db,
                         SQL_WITH("DELETE FROM dead_letters WHERE source = ? AND ? IN (0, number)",
                                  sql_string(choice->source), sql_integer(choice->number)),
                         err);

    if (result == STATUS_OK)
        result = select_count(count, db, SQL("SELECT changes() AS count"), err);
    if (result == STATUS_OK && *count == 0 && choice->number > 0)
        return no_such_letter(choice, err);
    return result;
}

status letters_discard(json_object **report, const letter_choice *choice, error *err)
{
    json_object *state;
    catalog *target;
    int64_t count;
    status result = open_source(&target, &state, choice, err);

    *report = NULL;
    if (result == STATUS_OK && (result = discard(&count, target->db, choice, err)) == STATUS_OK) {
        *report = report_new(choice);
        json_set_integer(*report, "discarded", count);
    }
    json_object_put(state);
    catalog_close(target);
    return result;
}
