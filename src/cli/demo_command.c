#include "cli/demo_examples.h"
#include "cli/demo_pricing.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/sample_shop.h"
#include "cli/serving.h"
#include "search/service.h"

#include <dirent.h>
#include <unistd.h>

/* Where the sample goes when the default catalog has real offers. */
#define SPARE_CATALOG "demo"

enum { MOST_OFFERS = 10 * 1000 * 1000 };

typedef struct sample_feeds {
    char *folder; /* NULL until it exists */
    VECTOR(const char *) paths;
    arena names;
} sample_feeds;

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static status list_feeds(sample_feeds *feeds, error *err)
{
    struct dirent **entries;
    int count = scandir(feeds->folder, &entries, is_visible, alphasort);

    if (count < 0)
        return error_system(err, "cannot list %s", feeds->folder);
    for (int i = 0; i < count; i++) {
        VECTOR_PUSH(&feeds->paths,
                    arena_printf(&feeds->names, "%s/%s", feeds->folder, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return STATUS_OK;
}

static status write_feeds(sample_feeds *feeds, size_t offers, error *err)
{
    const char *parent = slice_of(getenv("TMPDIR")).length > 0 ? getenv("TMPDIR") : "/tmp";
    char *folder = string_format("%s/aisle-sample-XXXXXX", parent);

    if (mkdtemp(folder) == NULL) {
        error_write_system(err, "cannot make a folder for the sample feeds in %s ($TMPDIR)",
                           parent);
        free(folder);
        return STATUS_SYSTEM;
    }
    feeds->folder = folder;

    /* Listed even after a failure, so that half-written feeds are removed too. */
    status written = sample_shop_write(folder, offers, SAMPLE_SHOP_DEFAULT_SEED, err);
    status listed = list_feeds(feeds, err);

    return listed != STATUS_OK ? listed : written;
}

static void remove_feeds(sample_feeds *feeds)
{
    for (size_t i = 0; i < feeds->paths.count; i++)
        unlink(feeds->paths.items[i]);
    if (feeds->folder != NULL)
        rmdir(feeds->folder);
    free(feeds->folder);
    free(feeds->paths.items);
    arena_free(&feeds->names);
}

static status check_sources(json_object *report, error *err)
{
    json_object *sources = json_member(report, "sources");

    for (size_t i = 0; i < json_length(sources); i++) {
        const char *cause = json_member_string(json_object_array_get_idx(sources, i), "error");

        if (cause != NULL)
            return error_set(err, STATUS_SYSTEM, "cannot import the sample shop: %s", cause);
    }
    return STATUS_OK;
}

/* Moves *address to the spare catalog if it has to, and may. */
static status import_feeds(json_object **report, catalog_address *address, bool may_move,
                           const import_options *options, error *err)
{
    status result = import_run(report, address, options, err);

    if (result == STATUS_CONFLICT && may_move) {
        address->name = SPARE_CATALOG;
        result = import_run(report, address, options, err);
    }
    if (result == STATUS_CONFLICT)
        return error_set(err, result,
                         "catalog %s has your own offers, which the sample shop would replace; "
                         "name a new one, as in `aisle demo --catalog sample`",
                         address->name);
    return result == STATUS_OK ? check_sources(*report, err) : result;
}

static status make_shop(json_object **report, catalog_address *address, const invocation *call,
                        size_t offers, error *err)
{
    sample_feeds feeds = {0};
    progress_bar bar;

    progress_bar_start(&bar);
    progress_report(&bar.listener, "Writing sample feeds", 0, 0);

    status result = write_feeds(&feeds, offers, err);
    const import_options options = {
        .paths = feeds.paths.items,
        .path_count = feeds.paths.count,
        .language = "en",
        .products_by = SAMPLE_SHOP_PRODUCTS_BY,
        .settings = json_object_new_object(),
        .is_sample = true,
        .progress = &bar.listener,
    };

    json_set_string(options.settings, "currency", "EUR");
    if (result == STATUS_OK)
        result = import_feeds(report, address, json_member(call->globals, "catalog") == NULL,
                              &options, err);
    progress_bar_finish(&bar);
    json_object_put(options.settings);
    remove_feeds(&feeds);
    return result;
}

static void print_welcome(const invocation *call, json_object *report, const char *catalog_name,
                          int64_t offers, const char *url, bool has_channels)
{
    buffer page = {0};

    if (call->wants_json) {
        json_set_string(report, "catalog", catalog_name);
        json_set_string(report, "url", url);
        output_json(report);
        return;
    }
    if (strcmp(catalog_name, call->address.name) != 0)
        buffer_printf(&page, "Catalog %s has your own offers, and stays as it is.\n",
                      call->address.name);
    buffer_printf(&page, "The sample shop is in catalog %s: ", catalog_name);
    count_write(&page, offers, "offer");
    buffer_append_string(&page, " from ");
    count_write(&page, (int64_t)json_length(json_member(report, "sources")), "merchant");
    buffer_append_string(&page, ".\n");
    demo_examples_write(&page, call, catalog_name, url, has_channels);
    output_send(&page);
}

static exit_status run_demo(const invocation *call)
{
    catalog_address address = call->address;
    listener entrance = {.socket = -1};
    int64_t offers = SAMPLE_SHOP_DEFAULT_OFFERS;
    json_object *report = NULL;
    bool has_channels = false;
    cache_settings caches;
    error err;
    status result;

    if ((result = invocation_integer(&offers, call, "offers", 1, MOST_OFFERS, &err)) != STATUS_OK)
        goto done;
    if ((result = serving_listen(&entrance, call, &err)) != STATUS_OK)
        goto done; /* a busy port is told before any work is done */
    if ((result = make_shop(&report, &address, call, (size_t)offers, &err)) != STATUS_OK)
        goto done;
    if ((result = demo_pricing_install(&has_channels, &address, &err)) != STATUS_OK)
        goto done;
    print_welcome(call, report, address.name, offers, entrance.url, has_channels);
    if ((result = cache_flags_read(&caches, call, &err)) == STATUS_OK)
        result = serving_run(&entrance, call, &caches, &err);
done:
    json_object_put(report);
    listener_close(&entrance);
    return result == STATUS_OK ? EXIT_DONE : command_fail(result, &err);
}

static const flag flags[] = {
    {"offers", FLAG_VALUE, "N", "How many offers the shop has. Default: 20000."},
    {"listen", FLAG_VALUE, "HOST:PORT", LISTEN_HELP},
    {0},
};

const command demo_command = {
    .name = "demo",
    .summary = "Make a sample shop, serve it and print searches to try.",
    .description = "It never mixes with your own offers: if the catalog has some, the sample goes "
                   "into the catalog `" SPARE_CATALOG "`, and your first import into the sample's "
                   "catalog replaces it.",
    .flags = flags,
    .examples =
        (const char *const[]){"demo", "demo --offers 1000000 --listen 127.0.0.1:8080", NULL},
    .run = run_demo,
};
