#include "base/clock.h"
#include "cli/import_summary.h"
#include "cli/progress_bar.h"
#include "release/source_config.h"

static const flag flags[] = {
    {"source", FLAG_VALUE, "NAME",
     "The source that the files are parts of. Default: each file is a source, named after the "
     "file up to its first dot, or a URL's host. With no file, the one source to read again."},
    {"currency", FLAG_VALUE, "CODE", "The currency of prices that name none, such as EUR."},
    {"language", FLAG_VALUE, "CODE",
     "The language of the text, such as en or de. The first import sets the catalog's."},
    {"locale", FLAG_VALUE, "TAG", "How numbers and dates are spelled, such as de-DE."},
    {"encoding", FLAG_VALUE, "NAME", "The text's encoding if not UTF-8, such as windows-1252."},
    {"format", FLAG_VALUE, "csv|tsv|json|jsonl|xml|hive", "Default: told from the contents."},
    {"map", FLAG_REPEATED, "FIELD=COLUMN",
     "Read a field from a column. May be repeated. FIELD= forgets a remembered one."},
    {"columns", FLAG_VALUE, "NAMES",
     "The columns of a table without a header, in order, such as id,title,price."},
    {"escape", FLAG_VALUE, "quote|backslash",
     "What precedes a quote inside quotes. Default: told from the contents."},
    {"record_path", FLAG_VALUE, "PATH",
     "Where the offers are in JSON or XML, such as data.products or catalog/item. Default: told "
     "from the contents."},
    {"category_separator", FLAG_VALUE, "MARK",
     "What stands between a category's levels, if not >."},
    {"allow_free", FLAG_SWITCH, NULL, "Take a price of zero as free, not as missing."},
    {"products_by", FLAG_VALUE, "FIELDS",
     "Which offers are one product: the first of these fields that an offer has decides. Default: "
     "group_id. With gtin,group_id, merchants' offers of the same goods are one hit."},
    {"hold", FLAG_SWITCH, NULL, "Hold the import for review, whatever the guards say."},
    {"force", FLAG_SWITCH, NULL, "Release the import, whatever the guards say."},
    {"dry_run", FLAG_SWITCH, NULL,
     "Show the mapping, the first offers and the verdict, and store nothing."},
    {0},
};

static status read_map(json_object *map, json_object *typed, error *err)
{
    for (size_t i = 0; i < json_length(typed); i++) {
        slice pair = json_slice(json_object_array_get_idx(typed, i));
        slice column = pair;
        slice field_name = {0};

        slice_split(&field_name, &column, '=');

        char *name = string_format("%.*s", SLICE_ARGUMENTS(slice_trim(field_name)));
        bool is_whole = name[0] != '\0' && field_name.length < pair.length;
        bool is_repeated = json_object_object_get_ex(map, name, NULL) != 0;

        json_object_object_add(map, name, column.length > 0 ? json_new_slice(column) : NULL);
        free(name);
        if (!is_whole)
            return error_set(err, STATUS_INVALID,
                             "--map \"%.*s\" is not FIELD=COLUMN; write it like --map title=Name",
                             SLICE_ARGUMENTS(pair));
        if (is_repeated)
            return error_set(err, STATUS_INVALID,
                             "--map gives %.*s twice; choose one column for it",
                             SLICE_ARGUMENTS(field_name));
    }
    return STATUS_OK;
}

static status read_settings(json_object *settings, json_object *given, error *err)
{
    status result = STATUS_OK;

    for (const char *const *name = source_reading_names; *name != NULL; name++) {
        json_object *value = json_member(given, *name);

        if (value != NULL && strcmp(*name, "map") == 0)
            result = read_map(json_add_object(settings, *name), value, err);
        else if (value != NULL)
            json_object_object_add(settings, *name, json_object_get(value));
    }
    return result == STATUS_OK ? source_config_check_given(settings, err) : result;
}

static exit_status run_import(const invocation *call)
{
    int64_t start = clock_microseconds();
    progress_bar bar;
    const import_options options = {
        .paths = call->operands.items,
        .path_count = call->operands.count,
        .source = json_member_string(call->flags, "source"),
        .language = json_member_string(call->flags, "language"),
        .products_by = json_member_string(call->flags, "products_by"),
        .settings = json_object_new_object(),
        .hold = invocation_is_on(call, "hold"),
        .force = invocation_is_on(call, "force"),
        .is_dry_run = invocation_is_on(call, "dry_run"),
        .progress = &bar.listener,
    };
    json_object *report = NULL;
    error err;
    status result = read_settings(options.settings, call->flags, &err);

    progress_bar_start(&bar);
    if (result == STATUS_OK)
        result = import_run(&report, &call->address, &options, &err);
    progress_bar_finish(&bar);
    json_object_put(options.settings);
    return import_summary_print(call, result, report, start, &err);
}

static const char *const examples[] = {
    "import acme.xml.gz",
    "import shop.csv --currency EUR --language de --locale de-DE",
    "import export.csv --map id=Artikelnummer --map title=Name",
    "import export.csv --dry-run",
    "import part1.jsonl part2.jsonl --source acme",
    "import warehouse/offers --columns id,title,price",
    "import feeds/*.csv --products-by gtin,group_id",
    "import - --source acme < feed.csv",
    NULL,
};

const command import_command = {
    .name = "import",
    .operands = "[FILE|URL|-]...",
    .summary = "Read product feeds and release them.",
    .description =
        "Feeds are CSV, TSV, JSON, JSON Lines or XML, plain or packed, and the usual shops' and "
        "portals' dialects need no map. A feed replaces all its source's offers. One that fails "
        "changes nothing, and one that looks broken is held for `aisle review`. Options are "
        "remembered for each source, and with no file every source is read again.",
    .flags = flags,
    .examples = examples,
    .run = run_import,
};
