#include "cli/demo_records.h"

#include "base/yaml_json.h"
#include "cli/sample_stores.h"
#include "cli/sample_transactions.h"
#include "store/config.h"
#include "store/manifest.h"

#include <stdio.h>

typedef struct sample_records {
    const char *names[2]; /* the second is for when the first is taken */
    const char *section;
    void (*write)(buffer *out);
} sample_records;

static const sample_records stores = {
    {"stores", "demo-stores"},
    "{kind: records, fields: {position: geo, pickup: boolean}}",
    sample_stores_write,
};

static const sample_records transactions = {
    {"transactions", "demo-transactions"},
    "{kind: records, fields: {amount: {type: money, currency: currency}, created_at: time}}",
    sample_transactions_write,
};

status demo_import(json_object **report, const catalog_address *address,
                   const import_options *options, error *err)
{
    status result = import_run(report, address, options, err);
    json_object *sources = json_member(*report, "sources");

    for (size_t i = 0; i < json_length(sources); i++) {
        const char *cause = json_member_string(json_object_array_get_idx(sources, i), "error");

        if (cause != NULL)
            return error_set(err, STATUS_SYSTEM, "cannot import the sample: %s", cause);
    }
    return result;
}

static bool is_configured_by_hand(json_object *history)
{
    for (size_t i = 0; i < json_length(history); i++) {
        json_object *edit = json_object_array_get_idx(history, i);

        if (!slice_is(json_slice(json_member(edit, "author")), "import"))
            return true;
    }
    return false;
}

/* A sample that someone has configured is theirs. */
static status check_free(bool *is_free, const catalog_address *address, error *err)
{
    manifest live = {0};
    json_object *history = NULL;
    catalog *target;
    status result =
        catalog_open(&target, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    *is_free = result == STATUS_NOT_FOUND;
    if (result != STATUS_OK)
        return *is_free ? STATUS_OK : result;
    if ((result = manifest_load(&live, target, MANIFEST_LIVE, err)) == STATUS_OK)
        result = config_history(&history, target, err);
    *is_free = live.is_sample && live.schema.is_records && !is_configured_by_hand(history);
    json_object_put(history);
    manifest_free(&live);
    catalog_close(target);
    return result;
}

status demo_write_feed(const char *path, slice text, error *err)
{
    FILE *file = fopen(path, "we");

    if (file == NULL)
        return error_system(err, "cannot create %s", path);

    bool is_written = fwrite(text.data, text.length, 1, file) == 1;

    is_written &= fclose(file) == 0;
    return is_written ? STATUS_OK : error_system(err, "cannot write %s", path);
}

static status import_records(const catalog_address *address, const sample_records *sample,
                             const char *folder, error *err)
{
    char *path = string_format("%s/sample-%s.csv", folder, sample->names[0]);
    import_options options = {(const char *[]){path}, 1, .language = "en", .is_sample = true};
    json_object *report = NULL;
    buffer text = {0};
    status result;

    sample->write(&text);
    if ((result = yaml_read(&options.sample_section, slice_of(sample->section), "the sample",
                            err)) == STATUS_OK &&
        (result = demo_write_feed(path, buffer_slice(&text), err)) == STATUS_OK)
        result = demo_import(&report, address, &options, err);
    json_object_put(options.sample_section);
    json_object_put(report);
    buffer_free(&text);
    free(path);
    return result;
}

static status install(const char **name, const sample_records *sample, const char *data_folder,
                      const char *folder, error *err)
{
    *name = NULL;
    for (size_t i = 0; i < COUNT_OF(sample->names); i++) {
        const catalog_address address = {data_folder, sample->names[i]};
        bool is_free;
        status result = check_free(&is_free, &address, err);

        if (result != STATUS_OK)
            return result;
        if (is_free) {
            *name = address.name;
            return import_records(&address, sample, folder, err);
        }
    }
    return STATUS_OK;
}

status demo_records_install(demo_records *out, const catalog_address *shop, const char *folder,
                            error *err)
{
    status result = install(&out->stores, &stores, shop->data_folder, folder, err);

    if (result != STATUS_OK)
        return result;
    return install(&out->transactions, &transactions, shop->data_folder, folder, err);
}
