/* A whole feed, in any encoding and dialect, staged as an import does. A first line that starts
 * with `!` has the source's settings as JSON. Every offer has to read back with the hash that it
 * was staged with, and keep the promises of model/offer.h. */
#include "base/utf8_text.h"
#include "feed/rejected_rows.h"
#include "feed/stage.h"
#include "fuzz.h"
#include "model/offer_bytes.h"
#include "model/stored_values.h"
#include "store/files.h"

#include <unistd.h>

static void check_value(void *context, slice value)
{
    (void)context;
    ASSERT(utf8_is_text(value));
}

static void check_offer(const offer *item, uint64_t hash, arena *pool)
{
    buffer scratch = {0};
    buffer packed = {0};
    offer again;

    ASSERT(item->id.length > 0 && offer_hash(item, &scratch) == hash);
    ASSERT(quick_values_fit(quick_values_of(item)));
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++)
        offer_visit_values(item, field_builtin(id), &scratch, check_value, NULL);
    for (size_t i = 0; i < item->attribute_count; i++) {
        const attribute *each = &item->attributes[i];

        ASSERT(each->value.length > 0 && utf8_is_text(each->value) && utf8_is_text(each->name));
        ASSERT(i == 0 || slice_compare(each[-1].name, each->name) <= 0);
    }
    offer_pack(&packed, item);
    ASSERT(offer_unpack(&again, buffer_slice(&packed), pool));
    again.id = item->id;
    ASSERT(offer_hash(&again, &scratch) == hash);
    buffer_free(&packed);
    buffer_free(&scratch);
}

static void check_snapshot(const char *path, arena *pool)
{
    offer_reader *reader = offer_reader_new();
    json_object *rejected;
    offer_set *set;
    error err;

    fuzz_require_ok(offer_set_open(&set, path, &err), &err);

    const snapshot *file = offer_set_snapshot(set);

    for (uint32_t entry = 0; !offer_set_is_supplement(set) && entry < snapshot_count(file);
         entry++) {
        offer item;

        fuzz_require_ok(offer_read(&item, reader, set, entry, &err), &err);
        check_offer(&item, snapshot_entries(file)[entry].hash, pool);
    }
    fuzz_require_ok(rejected_rows_read(&rejected, set, &err), &err);
    json_object_put(rejected);
    offer_set_release(set);
    offer_reader_free(reader);
}

static void run(slice input, arena *pool)
{
    char *feed_path = fuzz_scratch_path("feed");
    char *snapshot_path = fuzz_scratch_path("snapshot");
    product_grouping grouping;
    json_object *report = NULL;
    error err = {0};
    stage_options options = {
        .source = "shop",
        .paths = (const char *const[]){feed_path},
        .path_count = 1,
        .catalog_currency = currency_parse(SLICE("EUR")),
        .schema.declared = "fee:money:fee_currency,made:time,place:geo,used:boolean,weight:number",
        .grouping = &grouping,
        .snapshot_path = snapshot_path,
        .workers = 1,
    };

    fuzz_require_ok(product_grouping_parse(&grouping, SLICE("gtin,group_id"), &err), &err);
    if (slice_starts_with(input, SLICE("!")))
        (void)json_parse(&options.settings, slice_after(fuzz_take_line(&input), 1), &err);
    fuzz_write_file(feed_path, input);
    if (fuzz_accepts(stage_feed(&report, &options, &err), &err))
        check_snapshot(snapshot_path, pool);
    unlink(snapshot_path);
    json_object_put(report);
    json_object_put(options.settings);
    free(snapshot_path);
    free(feed_path);
}

static void give_fixtures(seed_visitor visit, void *context)
{
    string_table names = {0};
    buffer feed = {0};
    error err;

    fuzz_require_ok(files_list(&names, TESTS_FOLDER "/fixtures/feeds", &err), &err);
    for (size_t i = 0; i < string_table_count(&names); i++) {
        char *path = string_format(TESTS_FOLDER "/fixtures/feeds/%.*s",
                                   SLICE_ARGUMENTS(string_table_get(&names, i)));

        buffer_clear(&feed);
        fuzz_read_file(&feed, path);
        visit(context, buffer_slice(&feed));
        free(path);
    }
    buffer_free(&feed);
    string_table_free(&names);
}

const fuzz_target fuzz_dialects = {"dialects", run, give_fixtures};
