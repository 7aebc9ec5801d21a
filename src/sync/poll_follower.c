/* The position is {"of", "cursors", "is_proven"}. A cursor is [time, id], or null before any row.
 */
#include "sync/poll_follower.h"

#include "base/clock.h"
#include "base/quantity.h"
#include "base/url.h"
#include "sync/key_spool.h"
#include "sync/row_copier.h"

#include <inttypes.h>

enum {
    CURSOR_COUNT = 3,
    USUAL_INTERVAL = 1,
    USUAL_OVERLAP = 60,
    SHORT_OVERLAP = 2, /* for ordinary transactions, and for times in whole seconds */
    NAP_MILLISECONDS = 100,
};

const json_rule poll_rules[] = {
    {"column", .kind = RULE_TEXT},
    {"every", RULE_TEXT, .check = row_store_check_duration},
    {"overlap", RULE_TEXT, .check = row_store_check_duration},
    {0},
};

/* Where the first cursor was, and when. */
typedef struct mark {
    int64_t at;
    json_object *cursor;
} mark;

typedef struct poller {
    live_run *run;
    row_store *store;
    row_query *query;
    query_column time;
    int64_t interval; /* these are in microseconds */
    int64_t delays[CURSOR_COUNT];
    int64_t began_at;
    json_object *position;
    VECTOR(mark) marks;
    size_t next_marks[CURSOR_COUNT];
    key_spool found; /* a time and an id for each row */
    VECTOR(slice) ids;
} poller;

bool poll_is_chosen(json_object *settings)
{
    slice type = json_slice(json_member(settings, "type"));

    return json_member(settings, "poll") != NULL || slice_is(type, "mysql") ||
           slice_is(type, "mariadb");
}

static json_object *cursor_of(const poller *self, size_t which)
{
    return json_object_array_get_idx(json_member(self->position, "cursors"), which);
}

static json_object *cursor_make(const slice *time_and_id)
{
    json_object *cursor = json_object_new_array();

    json_object_array_add(cursor, json_new_slice(time_and_id[0]));
    json_object_array_add(cursor, json_new_slice(time_and_id[1]));
    return cursor;
}

static void write_comparison(buffer *out, const poller *self, query_column column,
                             const char *operation, json_object *value)
{
    buffer_printf(out, "%s %s ", column.quoted, operation);
    if (!database_link_write_value(out, self->query->link, column.kind, json_slice(value)))
        buffer_append_string(out, "NULL");
}

/* Written out, since MySQL uses no index for a comparison of pairs. */
static void write_bound(buffer *out, const poller *self, json_object *cursor, bool is_upper)
{
    if (cursor == NULL)
        return;
    buffer_append_string(out, " AND ");
    write_comparison(out, self, self->time, is_upper ? "<=" : ">=", listed_item(cursor, 0));
    buffer_append_string(out, " AND (");
    write_comparison(out, self, self->time, is_upper ? "<" : ">", listed_item(cursor, 0));
    buffer_append_string(out, " OR ");
    write_comparison(out, self, self->query->id, is_upper ? "<=" : ">", listed_item(cursor, 1));
    buffer_append_byte(out, ')');
}

/* One row that is dated far ahead must not take the cursor past all others. */
static void write_select(buffer *out, const poller *self)
{
    const char *time = self->time.quoted;
    const char *id = self->query->id.quoted;

    buffer_printf(out, "SELECT %s, %s %s WHERE %s IS NOT NULL AND %s ", time, id, self->query->from,
                  id, time);
    if (self->time.kind == COLUMN_LOCAL_TIME)
        buffer_printf(out, "<= %s", self->query->link->dialect->latest_local);
    else if (self->time.kind == COLUMN_INSTANT || self->time.kind == COLUMN_UTC_TIME)
        buffer_append_string(out, "<= CURRENT_TIMESTAMP(6) + INTERVAL '1' SECOND");
    else
        buffer_append_string(out, "IS NOT NULL");
}

static status note_row(void *context, const slice *values, error *err)
{
    poller *self = context;
    status result = key_spool_add(&self->found, values[0], err);

    return result == STATUS_OK ? key_spool_add(&self->found, values[1], err) : result;
}

static status select_rows(poller *self, buffer *statement, error *err)
{
    database_link *link = self->query->link;

    key_spool_free(&self->found);

    status result = link->dialect->select(link, buffer_string(statement), note_row, self, err);

    buffer_free(statement);
    return result;
}

static void move_cursor(poller *self, size_t which, json_object *cursor)
{
    json_object_array_put_idx(json_member(self->position, "cursors"), which, cursor);
}

static status copy_batch(poller *self, size_t which, error *err)
{
    slice_list pairs;
    status result = key_spool_take(&pairs, &self->found, 2 * live_run_batch_size(self->run), err);

    if (result != STATUS_OK)
        return result;
    self->ids.count = 0;
    for (size_t i = 1; i < pairs.count; i += 2)
        VECTOR_PUSH(&self->ids, pairs.items[i]);
    move_cursor(self, which, cursor_make(pairs.items + pairs.count - 2));
    return row_store_refresh(self->store, (slice_list){self->ids.items, self->ids.count},
                             self->position, err);
}

/* To the end, if `limit` is NULL. */
static status advance(poller *self, size_t which, json_object *limit, error *err)
{
    int64_t began_at = clock_microseconds();
    buffer text = {0};

    write_select(&text, self);
    write_bound(&text, self, cursor_of(self, which), false);
    write_bound(&text, self, limit, true);
    buffer_append_string(&text, " ORDER BY 1, 2");

    status result = select_rows(self, &text, err);

    while (result == STATUS_OK && self->found.count > 0) {
        result = copy_batch(self, which, err);
        live_run_report(self->run, (clock_microseconds() - began_at) / MICROSECONDS_PER_MILLISECOND,
                        (int64_t)self->found.count / 2);
    }
    return result;
}

static void add_mark(poller *self)
{
    json_object *cursor = cursor_of(self, 0);
    size_t passed = self->next_marks[CURSOR_COUNT - 1];

    if (cursor != NULL &&
        (self->marks.count == 0 || self->marks.items[self->marks.count - 1].cursor != cursor))
        VECTOR_PUSH(&self->marks, (mark){clock_microseconds(), json_object_get(cursor)});
    /* The last of those that every cursor has passed stays, to compare with. */
    for (; passed > 1; passed--) {
        json_object_put(self->marks.items[0].cursor);
        memmove(self->marks.items, self->marks.items + 1, --self->marks.count * sizeof(mark));
        for (size_t i = 1; i < CURSOR_COUNT; i++)
            self->next_marks[i]--;
    }
}

static status trail(poller *self, size_t which, int64_t now, error *err)
{
    size_t *next = &self->next_marks[which];
    json_object *limit = NULL;

    while (*next < self->marks.count && self->marks.items[*next].at + self->delays[which] <= now)
        limit = self->marks.items[(*next)++].cursor;
    return limit != NULL ? advance(self, which, limit, err) : STATUS_OK;
}

static status poll_once(poller *self, error *err)
{
    status result = advance(self, 0, NULL, err);
    int64_t now = clock_microseconds();

    add_mark(self);
    for (size_t i = 1; result == STATUS_OK && i < CURSOR_COUNT; i++)
        result = trail(self, i, now, err);
    if (result != STATUS_OK || json_object_get_boolean(json_member(self->position, "is_proven")) ||
        now < self->began_at + self->delays[CURSOR_COUNT - 1])
        return result;
    /* No cursor is behind the transactions that were open when the cursors were placed. */
    json_set_boolean(self->position, "is_proven", true);
    row_store_load_again(self->store);
    return row_store_refresh(self->store, (slice_list){0}, self->position, err);
}

/* At the newest row. The load brings those before it. */
static status place_cursors(poller *self, const char *subject, error *err)
{
    buffer text = {0};
    slice_list newest;
    status result;

    self->position = json_object_new_object();
    json_set_string(self->position, "of", subject);
    json_add_array(self->position, "cursors");
    write_select(&text, self);
    buffer_append_string(&text, " ORDER BY 1 DESC, 2 DESC LIMIT 1");
    if ((result = select_rows(self, &text, err)) != STATUS_OK ||
        (result = key_spool_take(&newest, &self->found, 2, err)) != STATUS_OK)
        return result;
    for (size_t i = 0; i < CURSOR_COUNT; i++)
        move_cursor(self, i, newest.count > 0 ? cursor_make(newest.items) : NULL);
    /* With whole seconds, rows may yet get the newest time, and the load has to come after them. */
    if (newest.count > 0 && self->time.kind != COLUMN_INTEGER &&
        memchr(newest.items[0].data, '.', newest.items[0].length) == NULL &&
        !live_run_sleep(self->run, MICROSECONDS_PER_SECOND / MICROSECONDS_PER_MILLISECOND))
        return run_stopped(err);
    row_store_load_again(self->store);
    return row_store_refresh(self->store, (slice_list){0}, self->position, err);
}

static status find_position(poller *self, error *err)
{
    json_object *stored = row_store_position(self->store);
    char *place = url_printable(json_member_string(live_run_settings(self->run), "url"));
    char *subject = string_format("%s %s:%d %s:%d %016" PRIx64, place, self->time.name,
                                  self->time.kind, self->query->id.name, self->query->id.kind,
                                  slice_hash(slice_of(self->query->from)));
    status result = STATUS_OK;

    if (slice_is(json_slice(json_member(stored, "of")), subject))
        ASSERT(json_object_deep_copy(stored, &self->position, NULL) == 0);
    else
        result = place_cursors(self, subject, err);
    free(place);
    free(subject);
    return result;
}

static int64_t read_duration(json_object *settings, const char *name, int64_t usual)
{
    int64_t seconds;

    if (!duration_parse(&seconds, json_slice(json_member(settings, name))))
        seconds = usual;
    return seconds * MICROSECONDS_PER_SECOND;
}

static status prepare(poller *self, error *err)
{
    json_object *settings = json_member(live_run_settings(self->run), "poll");
    const char *column = json_member_string(settings, "column");
    row_copier *copier = row_store_copier(self->store);

    self->query = &copier->query;
    self->found.folder = copier->folder;
    self->interval = read_duration(settings, "every", USUAL_INTERVAL);
    self->delays[2] = read_duration(settings, "overlap", USUAL_OVERLAP);
    self->delays[1] = MINIMUM(self->delays[2], SHORT_OVERLAP * MICROSECONDS_PER_SECOND);

    status result =
        row_query_find(&self->time, self->query, column != NULL ? column : "updated_at", err);

    if (result != STATUS_OK)
        error_prefix(err, "poll.column names when a row last changed; ");
    else
        result = find_position(self, err);
    self->began_at = clock_microseconds();
    return result;
}

status poll_follow(live_run *run, error *err)
{
    poller self = {.run = run};
    status result = row_store_open(&self.store, run, err);

    if (result == STATUS_OK)
        result = prepare(&self, err);
    for (int64_t due_at = 0; result == STATUS_OK && !live_run_is_stopping(run);) {
        if (clock_microseconds() >= due_at) {
            due_at = clock_microseconds() + self.interval;
            result = poll_once(&self, err);
        }
        if (result == STATUS_OK && (result = row_store_tend(self.store, err)) == STATUS_OK) {
            live_run_report(run, 0, 0);
            (void)live_run_sleep(run, NAP_MILLISECONDS);
        }
    }
    for (size_t i = 0; i < self.marks.count; i++)
        json_object_put(self.marks.items[i].cursor);
    free(self.marks.items);
    free(self.ids.items);
    key_spool_free(&self.found);
    json_object_put(self.position);
    row_store_close(self.store);
    return result;
}
