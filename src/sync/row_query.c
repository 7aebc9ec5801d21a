#include "sync/row_query.h"

#include "feed/characters.h"
#include "sync/column_json.h"

#include <strings.h>

/* From 1,000 on, MariaDB makes a list into a join, which it cannot push into a grouped query. */
enum { KEYS_PER_STATEMENT = 900 };

status row_query_find(query_column *out, const row_query *self, const char *name, error *err)
{
    buffer known = {0};

    for (size_t i = 0; i < self->columns.count; i++) {
        if (strcasecmp(self->columns.items[i].name, name) == 0) {
            *out = self->columns.items[i];
            return STATUS_OK;
        }
    }
    for (size_t i = 0; i < self->columns.count; i++)
        buffer_printf(&known, "%s%s", i > 0 ? ", " : "", self->columns.items[i].name);
    error_write(err, "query: it has no column \"%s\"; select one AS %s. It has %s", name, name,
                buffer_string(&known));
    buffer_free(&known);
    return STATUS_INVALID;
}

static status run_select(row_query *self, buffer *statement, link_visitor visit, void *context,
                         error *err)
{
    status result =
        self->link->dialect->select(self->link, buffer_string(statement), visit, context, err);

    buffer_free(statement);
    return result;
}

static status describe(row_query *self, error *err)
{
    buffer text = {0};

    buffer_printf(&text, "SELECT * %s LIMIT 0", self->from);

    status result = run_select(self, &text, NULL, NULL, err);

    if (result != STATUS_OK)
        error_prefix(err, "query: ");
    for (size_t i = 0; result == STATUS_OK && i < self->link->columns.count; i++) {
        link_column found = self->link->columns.items[i];
        query_column column = {arena_copy(&self->pool, slice_of(found.name)).data,
                               .kind = found.kind};

        if (row_query_find(&(query_column){0}, self, found.name, err) == STATUS_OK)
            result =
                error_set(err, STATUS_INVALID,
                          "query: two columns are called \"%s\"; rename one with AS", found.name);
        buffer_clear(&text);
        database_link_write_name(&text, self->link, found.name);
        column.quoted = arena_copy(&self->pool, buffer_slice(&text)).data;
        VECTOR_PUSH(&self->columns, column);
    }
    buffer_free(&text);
    return result;
}

status row_query_open(row_query *out, live_run *run, error *err)
{
    json_object *settings = live_run_settings(run);
    const char *mapped = json_member_string(json_member(settings, "map"), "id");
    slice text = slice_trim(json_slice(json_member(settings, "query")));
    status result;

    *out = (row_query){.run = run};
    while (slice_ends_with(text, SLICE(";")))
        text = slice_trim(slice_first(text, text.length - 1));
    /* The line break ends a comment. */
    out->from = arena_printf(&out->pool, "FROM (%.*s\n) AS offers", SLICE_ARGUMENTS(text));
    if ((result = database_link_open(&out->link, run, err)) != STATUS_OK ||
        (result = describe(out, err)) != STATUS_OK)
        return result;
    if (mapped == NULL && (row_query_find(&out->id, out, "id", err) == STATUS_OK ||
                           row_query_find(&out->id, out, "sku", err) == STATUS_OK))
        return STATUS_OK;
    return row_query_find(&out->id, out, mapped != NULL ? mapped : "id", err);
}

void row_query_close(row_query *self)
{
    database_link_close(self->link);
    free(self->columns.items);
    arena_free(&self->pool);
    *self = (row_query){0};
}

typedef struct reading {
    row_query *query;
    row_visitor visit;
    void *context;
} reading;

static status judge_row(const reading *state, query_row *row, error *err)
{
    offer item;
    bool is_kept;
    status result = live_run_read_json(&item, &is_kept, state->query->run, row->values, err);
    error rejection;

    if (result != STATUS_OK && result != STATUS_INVALID)
        return result;
    if (result == STATUS_INVALID) {
        rejection = *err;
        row->rejection = rejection.message;
    } else if (is_kept && !slice_equals(item.id, row->id)) {
        /* Its deletion could not be followed. */
        row->rejection =
            "the offer's id is not the row's; make it in the query, as the column `id`";
    } else if (is_kept) {
        row->item = &item;
    }
    result = state->visit(state->context, row, err);
    *row = (query_row){.values = row->values};
    return result;
}

/* By name, since a table under `SELECT *` may get new columns at any time. */
static status read_row(void *context, const slice *values, error *err)
{
    const reading *state = context;
    const database_link *link = state->query->link;

    if (live_run_is_stopping(state->query->run))
        return run_stopped(err);

    query_row row = {.values = json_object_new_object()};

    for (size_t i = 0; i < link->columns.count; i++) {
        link_column column = link->columns.items[i];

        if (strcmp(column.name, state->query->id.name) == 0) {
            row.key = values[i];
            column = (link_column){column.name, .kind = COLUMN_TEXT};
        }
        json_object_object_add(row.values, column.name, column_json(column, values[i]));
    }
    row.id = characters_trim(row.key);

    status result = judge_row(state, &row, err);

    json_object_put(row.values);
    return result;
}

status row_query_read_all(row_query *self, row_visitor visit, void *context, error *err)
{
    buffer text = {0};

    buffer_printf(&text, "SELECT * %s", self->from);
    return run_select(self, &text, read_row, &(reading){self, visit, context}, err);
}

status row_query_list_keys(row_query *self, link_visitor visit, void *context, error *err)
{
    buffer text = {0};

    buffer_printf(&text, "SELECT %s %s", self->id.quoted, self->from);
    return run_select(self, &text, visit, context, err);
}

status row_query_list_padded_keys(row_query *self, link_visitor visit, void *context, error *err)
{
    const char *id = self->id.quoted;
    const char *type = self->link->dialect->text_type;
    buffer text = {0};

    if (self->id.kind != COLUMN_TEXT)
        return STATUS_OK;
    /* TRIM knows only the plain space, so this takes any end that is not visible ASCII. */
    buffer_printf(&text,
                  "SELECT %s %s WHERE ASCII(CAST(%s AS %s)) NOT BETWEEN 33 AND 126"
                  " OR ASCII(RIGHT(CAST(%s AS %s), 1)) NOT BETWEEN 33 AND 126",
                  id, self->from, id, type, id, type);
    return run_select(self, &text, visit, context, err);
}

static status read_some(reading *state, slice_list keys, bool compares_text, error *err)
{
    row_query *self = state->query;
    buffer text = {0};

    buffer_printf(&text, "SELECT * %s WHERE ", self->from);
    if (compares_text)
        buffer_printf(&text, "CAST(%s AS %s) IN (", self->id.quoted,
                      self->link->dialect->text_type);
    else
        buffer_printf(&text, "%s IN (", self->id.quoted);

    size_t start = text.length;

    for (size_t i = 0; i < keys.count; i++) {
        if (database_link_write_value(&text, self->link,
                                      compares_text ? COLUMN_TEXT : self->id.kind, keys.items[i]))
            buffer_append_byte(&text, ',');
    }
    if (text.length == start) {
        buffer_free(&text);
        return STATUS_OK;
    }
    text.data[text.length - 1] = ')';
    return run_select(self, &text, read_row, state, err);
}

status row_query_read(row_query *self, slice_list keys, row_visitor visit, void *context,
                      error *err)
{
    reading state = {self, visit, context};
    status result = STATUS_OK;

    for (size_t at = 0; result == STATUS_OK && at < keys.count; at += KEYS_PER_STATEMENT) {
        slice_list some = {keys.items + at, MINIMUM(keys.count - at, KEYS_PER_STATEMENT)};

        /* A key that the id's type cannot hold must not keep the others from being read. */
        if ((result = read_some(&state, some, false, err)) == STATUS_CORRUPT)
            result = read_some(&state, some, true, err);
    }
    return result;
}
