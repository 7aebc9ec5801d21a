#include "release/fixed_prices.h"

#include "feed/whole_file.h"
#include "release/fixed_table.h"
#include "release/pricing_section.h"
#include "release/pricing_state.h"
#include "search/view.h"

#include <stdio.h>

enum { LARGEST_FILE_MIB = 1024 };

/* The commit lock is held from reading the stored prices until the new ones are theirs. */
typedef struct fixed_job {
    catalog *target;
    workspace staged;
    folder_lock lock;
    pricing_state state;
    fixed_table table;
    string_table emptied; /* channels */
    bool empties_all;

    VECTOR(fixed_price) merged;
    int64_t added;
    int64_t changed;
    int64_t unchanged;
    int64_t deleted;
} fixed_job;

static status open_job(fixed_job *job, const catalog_address *address, error *err)
{
    status result = catalog_open(&job->target, address->data_folder, slice_of(address->name),
                                 CATALOG_EXISTING, err);

    return result == STATUS_OK ? workspace_open(&job->staged, job->target, err) : result;
}

static status lock_job(fixed_job *job, const char *channel_name, error *err)
{
    const channel *named;
    status result;

    if ((result = catalog_lock_commits(&job->lock, job->target, err)) != STATUS_OK ||
        (result = pricing_state_load_live(&job->state, job->target, err)) != STATUS_OK ||
        channel_name == NULL)
        return result;
    return rule_book_find_channel(&named, job->state.book, slice_of(channel_name), true, err);
}

static void close_job(fixed_job *job)
{
    folder_lock_release(&job->lock);
    free(job->merged.items);
    string_table_free(&job->emptied);
    fixed_table_free(&job->table);
    pricing_state_free(&job->state);
    workspace_close(&job->staged);
    catalog_close(job->target);
}

static void merge(fixed_job *job)
{
    const fixed_list *stored = job->state.inputs.fixed;
    const fixed_price *given = job->table.rows.items;
    buffer key = {0};
    uint32_t number;

    for (size_t i = 0; i < job->table.rows.count; i++) {
        if (given[i].amount != AMOUNT_NONE)
            VECTOR_PUSH(&job->merged, given[i]);
    }
    job->added = (int64_t)job->merged.count;
    for (size_t i = 0; i < fixed_list_count(stored); i++) {
        fixed_price old = fixed_list_get(stored, i);
        bool is_given = string_table_find(&number, &job->table.keys, fixed_price_key(&key, &old));

        if (is_given && given[number].amount != AMOUNT_NONE)
            *(fixed_prices_agree(&old, &given[number]) ? &job->unchanged : &job->changed) += 1;
        else if (is_given || job->empties_all ||
                 string_table_find(&number, &job->emptied, old.channel))
            job->deleted++;
        else
            VECTOR_PUSH(&job->merged, old);
    }
    job->added -= job->changed + job->unchanged;
    buffer_free(&key);
}

static status commit(const fixed_job *job, const char *author, const char *cause, error *err)
{
    catalog *target = job->target;
    file_name name = job->merged.count > 0 ? file_name_random(FIXED_LIST_ENDING) : (file_name){0};
    char *path = string_format("%s/%s", job->staged.folder, name.text);
    status result = job->merged.count > 0
                        ? fixed_list_write(path, job->merged.items, job->merged.count, err)
                        : STATUS_OK;
    error ignored;

    free(path);
    if (result != STATUS_OK || (result = files_sync_all(job->staged.folder, err)) != STATUS_OK ||
        (result = workspace_move_in(&job->staged, target, err)) != STATUS_OK ||
        (result = database_begin(target->db, err)) != STATUS_OK)
        return result;
    result =
        pricing_add_version(target, &(pricing_change){author, cause, .fixed_file = name.text}, err);
    /* An edit of the channels takes no commit lock, and may have come between. */
    if (result == STATUS_OK)
        result = pricing_check_currency(target, job->state.inputs.catalog_currency, err);
    result = database_end(target->db, result, err);
    (void)catalog_sweep(target, &ignored); /* the next change removes what this leaves */
    return result;
}

static status finish(json_object *report, fixed_job *job, const char *author, const char *cause,
                     bool is_dry_run, error *err)
{
    merge(job);
    json_set_integer(report, "added", job->added);
    json_set_integer(report, "changed", job->changed);
    json_set_integer(report, "unchanged", job->unchanged);
    json_set_integer(report, "deleted", job->deleted);
    json_set_integer(report, "total", (int64_t)job->merged.count);
    json_set_boolean(report, "dry_run", is_dry_run);
    if (is_dry_run || job->added + job->changed + job->deleted == 0)
        return STATUS_OK;
    return commit(job, author, cause, err);
}

/* Through a file, so that an upload may be packed or encoded as a file may. */
static status read_upload(buffer *out, const fixed_job *job, const fixed_load_options *options,
                          error *err)
{
    char *path = string_format("%s/upload", job->staged.folder);
    FILE *file = fopen(path, "wbe");
    bool is_written = file != NULL && fwrite(options->upload.data, 1, options->upload.length,
                                             file) == options->upload.length;

    is_written = file != NULL && fclose(file) == 0 && is_written;

    status result = is_written
                        ? whole_file_read(out, path, options->encoding, LARGEST_FILE_MIB, err)
                        : error_system(err, "cannot write %s", path);

    files_remove(path);
    free(path);
    return result;
}

static void add_message(json_object *report, char *message)
{
    json_object_array_add(json_member(report, "messages"), json_object_new_string(message));
    free(message);
}

/* Such a price is kept, since its offer may come with the next import. */
static void add_remarks(json_object *report, const fixed_table *table, const view *live)
{
    const fixed_price *example = NULL;
    size_t unknown = 0;

    for (size_t i = 0; i < table->rows.count; i++) {
        const fixed_price *row = &table->rows.items[i];

        if (row->amount == AMOUNT_NONE ||
            (live != NULL && view_has_offer(live, row->source, row->id)))
            continue;
        example = unknown++ == 0 ? row : example;
    }
    json_set_integer(report, "unknown_offers", (int64_t)unknown);
    json_add_array(report, "messages");
    if (example != NULL)
        add_message(report,
                    string_format("%s: %zu of the prices are for offers that the catalog does not "
                                  "have, such as %.*s/%.*s; they count once it does",
                                  table->name, unknown, SLICE_ARGUMENTS(example->source),
                                  SLICE_ARGUMENTS(slice_excerpt(example->id))));
    if (json_length(table->ignored_columns) > 0)
        add_message(report, string_format("%s: ignored the columns %s", table->name,
                                          json_text(table->ignored_columns).data));
}

/* Empty if there are several. Borrowed from the view. */
static slice only_source(const view *live)
{
    arena pool = {0};
    source_counts all = view_sources(live, &pool);
    slice name = all.count == 1 ? all.items[0].name : SLICE("");

    arena_free(&pool);
    return name;
}

static status load(json_object *report, fixed_job *job, const fixed_load_options *options,
                   error *err)
{
    fixed_table *table = &job->table;
    view *live = NULL;
    status result = job->state.inputs.catalog_currency != CURRENCY_NONE
                        ? view_open(&live, job->target, VIEW_LIVE, NULL, err)
                        : STATUS_OK;

    table->book = job->state.book;
    table->default_channel = slice_of(options->channel);
    table->default_source = slice_of(options->source);
    if (options->source == NULL && live != NULL)
        table->default_source = only_source(live);
    if (result == STATUS_OK && (result = fixed_table_read(table, err)) == STATUS_OK) {
        for (size_t i = 0; options->replaces && i < table->rows.count; i++)
            string_table_add(&job->emptied, table->rows.items[i].channel);
        add_remarks(report, table, live);
        result =
            finish(report, job, options->author, "load fixed prices", options->is_dry_run, err);
    }
    view_release(live);
    return result;
}

status fixed_prices_load(json_object **report, const catalog_address *address,
                         const fixed_load_options *options, error *err)
{
    fixed_job job = {.table.name = options->path != NULL ? options->path : "upload"};
    buffer text = {0};
    status result = open_job(&job, address, err);
    feed_settings spelling = {0};

    *report = json_object_new_object();
    if (result == STATUS_OK && options->locale != NULL)
        result = feed_settings_read_locale(&spelling, options->locale, err);
    job.table.numbers = spelling.numbers;
    job.table.dates = spelling.dates;
    if (result == STATUS_OK &&
        (result = options->path != NULL ? whole_file_read(&text, options->path, options->encoding,
                                                          LARGEST_FILE_MIB, err)
                                        : read_upload(&text, &job, options, err)) != STATUS_OK)
        error_prefix(err, "%s: ", job.table.name);
    job.table.text = buffer_slice(&text);
    if (result == STATUS_OK && (result = lock_job(&job, options->channel, err)) == STATUS_OK)
        result = load(*report, &job, options, err);
    close_job(&job);
    buffer_free(&text);
    return result;
}

status fixed_prices_clear(json_object **report, const catalog_address *address,
                          const char *channel_name, const char *author, error *err)
{
    fixed_job job = {.empties_all = channel_name == NULL};
    status result;

    *report = json_object_new_object();
    string_table_add(&job.emptied, slice_of(channel_name));
    if ((result = open_job(&job, address, err)) == STATUS_OK &&
        (result = lock_job(&job, channel_name, err)) == STATUS_OK)
        result = finish(*report, &job, author, "clear fixed prices", false, err);
    close_job(&job);
    return result;
}
