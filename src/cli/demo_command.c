#include "cli/demo_events.h"
#include "cli/demo_examples.h"
#include "cli/demo_held_feed.h"
#include "cli/demo_key.h"
#include "cli/demo_pages.h"
#include "cli/demo_pricing.h"
#include "cli/demo_search.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/replica_news.h"
#include "cli/sample_shop.h"
#include "cli/serving.h"
#include "store/files.h"

#include <dirent.h>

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

    status result = sample_shop_write(folder, offers, SAMPLE_SHOP_DEFAULT_SEED, err);

    return result == STATUS_OK ? list_feeds(feeds, err) : result;
}

static void remove_feeds(sample_feeds *feeds)
{
    if (feeds->folder != NULL)
        files_remove(feeds->folder);
    free(feeds->folder);
    free(feeds->paths.items);
    arena_free(&feeds->names);
}

/* Moves *address to the spare catalog if it has to, and may. */
static status import_feeds(json_object **report, catalog_address *address, bool may_move,
                           const import_options *options, error *err)
{
    status result = demo_import(report, address, options, err);

    if (result == STATUS_CONFLICT && may_move) {
        address->name = SPARE_CATALOG;
        result = demo_import(report, address, options, err);
    }
    if (result == STATUS_CONFLICT)
        return error_set(err, result,
                         "catalog %s has your own offers, which the sample shop would replace; "
                         "name a new one, as in `aisle demo --catalog sample`",
                         address->name);
    return result;
}

static status make_sample(json_object **report, demo_contents *made, const invocation *call,
                          size_t offers, error *err)
{
    catalog_address *address = &made->shop;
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
    if (result == STATUS_OK)
        result = demo_held_feed_install(address, &options, err);
    progress_bar_finish(&bar);
    if (result == STATUS_OK &&
        (result = demo_pricing_install(&made->has_channels, address, err)) == STATUS_OK &&
        (result = demo_search_install(address, err)) == STATUS_OK &&
        (result = demo_pages_install(address, err)) == STATUS_OK &&
        (result = demo_events_install(address, offers, err)) == STATUS_OK)
        result = demo_records_install(&made->records, address, feeds.folder, err);
    json_object_put(options.settings);
    remove_feeds(&feeds);
    return result;
}

/* The key follows a #, so that browsers send it to nobody. */
static void add_links(json_object *report, const demo_contents *made, const char *url)
{
    bool is_default = strcmp(made->shop.name, DEFAULT_CATALOG) == 0;
    const char *name = is_default ? "" : made->shop.name;
    char *storefront = string_format("%s/%s%s", url, is_default ? "" : "?catalog=", name);
    char *console = string_format("%s/admin#key=%s%s%s", url, json_member_string(made->key, "key"),
                                  is_default ? "" : "&catalog=", name);

    json_set_string(report, "storefront_url", storefront);
    json_set_string(report, "console_url", console);
    free(storefront);
    free(console);
}

static void print_welcome(const invocation *call, json_object *report, const demo_contents *made,
                          int64_t offers, const char *url)
{
    const char *catalog_name = made->shop.name;
    buffer page = {0};

    add_links(report, made, url);
    if (call->wants_json) {
        json_set_string(report, "catalog", catalog_name);
        json_set_string(report, "stores_catalog", made->records.stores);
        json_set_string(report, "transactions_catalog", made->records.transactions);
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
    demo_examples_write(&page, call, made, url);

    /* Last, since the examples fill a screen. */
    buffer_printf(&page,
                  "\nOr open these in a browser:\n\nStorefront  %s\nConsole     %s\n\n"
                  "The second signs you in as an admin, for at most %d days. "
                  "Ctrl-C stops the server, and ends that.\n",
                  json_member_string(report, "storefront_url"),
                  json_member_string(report, "console_url"), DEMO_KEY_DAYS);
    output_send(&page);
}

static exit_status withdraw_key(const invocation *call, json_object *key)
{
    error err;
    status result = demo_key_revoke(key, call->address.data_folder, &err);

    return result == STATUS_OK ? replica_news_send(call, EXIT_DONE) : command_fail(result, &err);
}

static exit_status run_demo(const invocation *call)
{
    demo_contents made = {.shop = call->address};
    listener entrance = {.socket = -1};
    int64_t offers = SAMPLE_SHOP_DEFAULT_OFFERS;
    json_object *report = NULL;
    exit_status outcome = EXIT_DONE;
    cache_settings caches;
    error err;
    status result;

    if ((result = invocation_integer(&offers, call, "offers", 1, MOST_OFFERS, &err)) != STATUS_OK)
        goto done;
    if ((result = serving_listen(&entrance, call, &err)) != STATUS_OK)
        goto done; /* a busy port is told before any work is done */
    if ((result = make_sample(&report, &made, call, (size_t)offers, &err)) != STATUS_OK ||
        (result = demo_key_create(&made.key, &made.shop, &err)) != STATUS_OK)
        goto done;
    print_welcome(call, report, &made, offers, entrance.url);
    if ((result = cache_flags_read(&caches, call, &err)) == STATUS_OK)
        result = serving_run(&entrance, call, &caches, &err);
    outcome = withdraw_key(call, made.key);
done:
    json_object_put(made.key);
    json_object_put(report);
    listener_close(&entrance);
    return result == STATUS_OK ? outcome : command_fail(result, &err);
}

static const flag flags[] = {
    {"offers", FLAG_VALUE, "N", "How many offers the shop has. Default: 20000."},
    {"listen", FLAG_VALUE, "HOST:PORT", LISTEN_HELP},
    {0},
};

const command demo_command = {
    .name = "demo",
    .summary = "Make a sample shop, serve it and print links and searches to try.",
    .description =
        "It never mixes with your own offers: if the catalog has some, the sample goes "
        "into the catalog `" SPARE_CATALOG "`, and your first import into the sample's "
        "catalog replaces it, with its events and pages. Sample records go into the catalogs "
        "`stores` and `transactions`, or `demo-stores` and `demo-transactions` if those are yours.",
    .flags = flags,
    .examples =
        (const char *const[]){"demo", "demo --offers 1000000 --listen 127.0.0.1:8080", NULL},
    .run = run_demo,
};
