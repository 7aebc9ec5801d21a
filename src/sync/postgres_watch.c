#ifdef AISLE_HAS_POSTGRES

#include "sync/postgres_watch.h"

static const char find_table[] =
    "SELECT oid, oid::regclass AS name, relkind IN ('r', 'p') AS is_table,"
    " relpersistence = 'p' AS is_logged FROM pg_class"
    " WHERE oid = coalesce(to_regclass(quote_ident($1)), to_regclass($1))";

static const char find_column[] =
    "SELECT attname, atttypid, attgenerated <> '' AS is_generated FROM pg_attribute"
    " WHERE attrelid = $1 AND attname::text IN ($2, lower($2)) AND attnum > 0 AND NOT attisdropped"
    " ORDER BY attname::text <> $2 LIMIT 1";

static const char find_key[] =
    "SELECT attname, atttypid, attgenerated <> '' AS is_generated"
    " FROM pg_index, unnest(indkey::int2[]) WITH ORDINALITY AS key (number, place), pg_attribute"
    " WHERE indrelid = $1 AND indisprimary AND place <= indnkeyatts"
    " AND attrelid = indrelid AND attnum = number ORDER BY place";

/* The table and its partitions, and whether each tells the column $2 of a row that is gone. */
static const char find_parts[] =
    "WITH RECURSIVE tree (id) AS (SELECT $1::oid"
    "  UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id)"
    " SELECT oid, oid::regclass AS name, relkind = 'p' OR relreplident = 'f' OR EXISTS ("
    "  SELECT FROM pg_index JOIN pg_attribute ON attrelid = indrelid"
    "  WHERE indrelid = id AND attname = $2 AND indimmediate"
    "  AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])"
    "  AND (relreplident = 'd' AND indisprimary OR relreplident = 'i' AND indisreplident)) AS tells"
    " FROM pg_class JOIN tree ON oid = id ORDER BY oid";

static const char *keep(watch_list *self, json_object *row, const char *name)
{
    return arena_copy(&self->pool, json_slice(json_member(row, name))).data;
}

static bool is_so(json_object *row, const char *name)
{
    return json_object_get_boolean(json_member(row, name)) != 0;
}

/* A table without a replica identity must never be published: its updates would then fail. */
static status add_column(watch_list *self, watch *made, postgres_link *link, const char *table,
                         json_object *column, error *err)
{
    const char *name = keep(self, column, "attname");
    json_object *parts;

    if (is_so(column, "is_generated"))
        return error_set(err, STATUS_INVALID,
                         "replication leaves out the generated column %s; watch by a query, with a "
                         "primary key of plain columns",
                         name);
    ASSERT(made->column_count < WATCH_MOST_COLUMNS);
    made->columns[made->column_count] = name;
    made->types[made->column_count++] = (Oid)json_member_integer(column, "atttypid");

    status result = postgres_select(&parts, link, STATEMENT_WITH(find_parts, table, name), err);
    buffer fixes = {0};

    made->parts.count = 0;
    for (size_t i = 0; i < json_length(parts); i++) {
        json_object *part = listed_item(parts, i);

        VECTOR_PUSH(&made->parts, (watch_part){(uint32_t)json_member_integer(part, "oid"),
                                               .name = keep(self, part, "name")});
        if (!is_so(part, "tells"))
            buffer_printf(&fixes, " ALTER TABLE %s REPLICA IDENTITY FULL;",
                          json_member_string(part, "name"));
    }
    if (fixes.length > 0)
        result = error_set(err, STATUS_INVALID,
                           "replication would not tell the %s of a row that is deleted or changed; "
                           "as the table's owner, run:%s",
                           name, buffer_string(&fixes));
    buffer_free(&fixes);
    json_object_put(parts);
    return result;
}

static bool is_query(slice text)
{
    slice start = slice_trim(text);

    return memchr(start.data, '$', start.length) != NULL ||
           slice_is_ignoring_case(slice_first(start, strlen("select ")), "select ");
}

static status read_columns(watch_list *self, watch *made, postgres_link *link, const char *table,
                           const char *rule, error *err)
{
    json_object *columns;

    made->query = is_query(slice_of(rule)) ? rule : NULL;

    status result = postgres_select(&columns, link,
                                    made->query != NULL ? STATEMENT_WITH(find_key, table)
                                                        : STATEMENT_WITH(find_column, table, rule),
                                    err);

    if (result == STATUS_OK && json_length(columns) == 0)
        result =
            made->query != NULL
                ? error_set(err, STATUS_INVALID,
                            "the table has no primary key for $1 to be; add one, or name the "
                            "column that has the offer's id")
                : error_set(err, STATUS_INVALID,
                            "the table has no column \"%s\"; name the one that has the offer's "
                            "id, or give a query with $1",
                            rule);
    for (size_t i = 0; result == STATUS_OK && i < json_length(columns); i++)
        result = add_column(self, made, link, table, listed_item(columns, i), err);
    json_object_put(columns);
    return result;
}

static status read_watch(watch_list *self, postgres_link *link, const char *name, const char *rule,
                         error *err)
{
    json_object *table;
    status result = postgres_select_one(&table, link, STATEMENT_WITH(find_table, name), err);

    VECTOR_PUSH(&self->watches, (watch){name, .table = keep(self, table, "name")});

    watch *made = &self->watches.items[self->watches.count - 1];

    if (result != STATUS_OK)
        return result;
    if (table == NULL)
        result = error_set(err, STATUS_INVALID,
                           "there is no such table; check its name, or write it as schema.table");
    else if (!is_so(table, "is_table"))
        result = error_set(err, STATUS_INVALID, "only tables are replicated; watch those under it");
    else if (!is_so(table, "is_logged"))
        result = error_set(
            err, STATUS_INVALID,
            "an unlogged table is not replicated; as its owner, run: ALTER TABLE %s SET LOGGED;",
            made->table);
    else
        result = read_columns(self, made, link, json_member_string(table, "oid"), rule, err);
    json_object_put(table);
    return result;
}

status watch_list_read(watch_list *out, postgres_link *link, error *err)
{
    json_object *settings = json_member(live_run_settings(link->base.run), "watch");

    json_object_object_foreach (settings, name, rules) {
        for (size_t i = 0; i < listed_count(rules); i++) {
            status result =
                read_watch(out, link, name, json_object_get_string(listed_item(rules, i)), err);

            if (result != STATUS_OK) {
                error_prefix(err, "watch.%s: ", name);
                return result;
            }
        }
    }
    return STATUS_OK;
}

void watch_list_free(watch_list *self)
{
    for (size_t i = 0; i < self->watches.count; i++) {
        free(self->watches.items[i].parts.items);
        string_table_free(&self->watches.items[i].keys);
    }
    free(self->watches.items);
    string_table_free(&self->ids);
    arena_free(&self->pool);
}

static status add_id(void *context, const slice *values, error *err)
{
    (void)err;
    if (values[0].data != NULL)
        (void)string_table_add(context, values[0]);
    return STATUS_OK;
}

static status run_query(const watch *which, postgres_link *link, const char *const *values,
                        string_table *ids, error *err)
{
    status result = postgres_run(
        link, (postgres_statement){which->query, values, which->column_count, which->types},
        ids != NULL ? add_id : NULL, ids, err);

    if (result == STATUS_OK && link->base.columns.count != 1)
        result = error_set(err, STATUS_INVALID, "select only the offer's id");
    if (result != STATUS_OK)
        error_prefix(err, "watch.%s: ", which->name);
    return result;
}

status watch_list_try(watch_list *self, postgres_link *link, error *err)
{
    static const char *const nulls[WATCH_MOST_COLUMNS];
    status result = STATUS_OK;

    for (size_t i = 0; result == STATUS_OK && i < self->watches.count; i++) {
        if (self->watches.items[i].query != NULL)
            result = run_query(&self->watches.items[i], link, nulls, NULL, err);
    }
    return result;
}

static void describe_part(watch_part *part, const watch *owner, slice_list columns)
{
    part->is_described = true;
    for (size_t i = 0; i < owner->column_count; i++) {
        size_t *place = &part->places[i];

        for (*place = 0;
             *place < columns.count && !slice_is(columns.items[*place], owner->columns[i]);)
            (*place)++;
        part->is_described &= *place < columns.count;
    }
}

static void take_values(watch_list *self, watch *owner, const watch_part *part, slice_list values)
{
    buffer key = {0};
    size_t found = 0;

    for (; found < owner->column_count; found++) {
        size_t place = part->places[found];

        if (place >= values.count || values.items[place].data == NULL)
            break;
        buffer_append(&key, values.items[place]);
        if (owner->query != NULL)
            buffer_append_byte(&key, '\0');
    }
    if (found == owner->column_count)
        (void)string_table_add(owner->query != NULL ? &owner->keys : &self->ids,
                               buffer_slice(&key));
    buffer_free(&key);
}

bool watch_list_take(watch_list *self, const pgoutput_message *message)
{
    bool is_understood = true;

    for (size_t i = 0; i < self->watches.count; i++) {
        watch *owner = &self->watches.items[i];

        for (size_t at = 0; at < owner->parts.count; at++) {
            watch_part *part = &owner->parts.items[at];

            if (part->table != message->table)
                continue;
            if (message->kind == PGOUTPUT_RELATION) {
                describe_part(part, owner, message->columns);
            } else if (part->is_described) {
                take_values(self, owner, part, message->before);
                take_values(self, owner, part, message->after);
            } else {
                is_understood = false;
            }
        }
    }
    return is_understood;
}

size_t watch_list_pending(const watch_list *self)
{
    size_t count = string_table_count(&self->ids);

    for (size_t i = 0; i < self->watches.count; i++)
        count += string_table_count(&self->watches.items[i].keys);
    return count;
}

status watch_list_resolve(watch_list *self, postgres_link *link, error *err)
{
    status result = STATUS_OK;

    for (size_t i = 0; i < self->watches.count; i++) {
        watch *which = &self->watches.items[i];

        for (size_t key = 0; result == STATUS_OK && key < string_table_count(&which->keys); key++) {
            const char *values[WATCH_MOST_COLUMNS] = {string_table_get(&which->keys, key).data};

            for (size_t at = 1; at < which->column_count; at++)
                values[at] = values[at - 1] + strlen(values[at - 1]) + 1;
            result = run_query(which, link, values, &self->ids, err);
        }
        string_table_clear(&which->keys);
    }
    return result;
}

#endif
