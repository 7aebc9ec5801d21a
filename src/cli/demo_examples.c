#include "cli/demo_examples.h"

#include "cli/sample_shop.h"

/* Appends a space and one word for a POSIX shell. */
static void write_word(buffer *out, const char *word)
{
    bool is_plain = word[0] != '\0';

    for (const char *at = word; *at != '\0'; at++)
        is_plain &= ascii_is_letter(*at) || ascii_is_digit(*at) || strchr("_-+./:,", *at) != NULL;
    buffer_append_string(out, is_plain ? " " : " '");
    for (const char *at = word; *at != '\0'; at++) {
        if (*at == '\'')
            buffer_append_string(out, "'\\''");
        else
            buffer_append_byte(out, *at);
    }
    buffer_append_string(out, is_plain ? "" : "'");
}

static void write_option(buffer *out, const char *option, const char *value)
{
    if (value == NULL)
        return;
    write_word(out, option);
    write_word(out, value);
}

/* Another terminal may not have this one's $AISLE_DATA, so the folder is always spelled out. */
static void write_program(buffer *out, const invocation *call, const char *catalog)
{
    bool is_default_folder = strcmp(call->address.data_folder, DEFAULT_DATA_FOLDER) == 0;

    buffer_append_byte(out, ' ');
    write_word(out, call->program);
    write_option(out, "--data", is_default_folder ? NULL : call->address.data_folder);
    write_option(out, "--catalog", strcmp(catalog, DEFAULT_CATALOG) == 0 ? NULL : catalog);
}

static void write_search(buffer *out, const sample_search *example)
{
    write_word(out, "search");
    if (example->text != NULL)
        write_word(out, example->text);
    write_option(out, "--filter", example->filter);
    write_option(out, "--facets", example->facets);
    write_option(out, "--sort", example->sort);
    buffer_append_byte(out, '\n');
}

static void set_if_given(json_object *body, const char *name, const char *value)
{
    if (value != NULL)
        json_set_string(body, name, value);
}

static void write_requests(buffer *out, const char *catalog, const char *url)
{
    const sample_search *example = &sample_shop_examples[0];
    const char *curl = strchr(url, '[') != NULL ? "  curl --globoff" : "  curl";
    char *search = string_format("%s/v1/catalogs/%s/search", url, catalog);
    char *listing = string_format("%s/v1/catalogs/%s/pages/headphones", url, catalog);
    json_object *body = json_object_new_object();

    set_if_given(body, "q", example->text);
    set_if_given(body, "filter", example->filter);
    set_if_given(body, "facets", example->facets);
    json_set_integer(body, "limit", 2);
    buffer_printf(out, "\n  # Over HTTP: a category's page with its products, and a search\n%s",
                  curl);
    write_word(out, listing);
    buffer_printf(out, "\n%s", curl);
    write_word(out, search);
    write_option(out, "-d", json_text(body).data);
    buffer_append_byte(out, '\n');
    json_object_put(body);
    free(listing);
    free(search);
}

/* One without a purpose goes under that of the one before. */
typedef struct example_command {
    const char *catalog; /* NULL if what it needs is not there */
    const char *purpose;
    const char *words;
} example_command;

static void write_commands(buffer *out, const invocation *call, const demo_contents *made)
{
    const char *shop = made->shop.name;
    const char *priced = made->has_channels ? shop : NULL;
    const char *payments = made->records.transactions;
    const example_command examples[] = {
        {priced, "A campaign in the United Kingdom, one customer's net prices, and all the rules",
         "search headphones --channel uk --sort discount_percent:desc"},
        {priced, NULL, "search laptop --channel acme"},
        {priced, NULL, "prices --summary"},
        {priced, NULL, "config"},
        {shop, "What one store has on its shelves, what goes with it, and the stores nearby",
         "search kettle --location berlin --filter 'stock > 0'"},
        {shop, NULL, "search kettle --expand related --limit 1 --json"},
        {made->records.stores, NULL, "search --near 52.5,13.4 --radius 200km"},
        {shop, "The category tree, and the content pages", "categories --depth 2"},
        {shop, NULL, "pages list"},
        {shop, "What shoppers did in the last four weeks, and what that made popular",
         "events report by-query --limit 10"},
        {shop, NULL, "events report no-results"},
        {shop, NULL, "popularity"},
        {payments, "Exact sums net of refunds, and the share of payments that go through",
         "aggregate --filter 'status = \"settled\"' --group-by currency --sum amount"},
        {payments, NULL,
         "aggregate --filter 'type = \"payment\"' --group-by method --numerator 'status = "
         "\"settled\"'"},
    };

    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        if (examples[i].catalog == NULL)
            continue;
        if (examples[i].purpose != NULL)
            buffer_printf(out, "\n  # %s\n", examples[i].purpose);
        write_program(out, call, examples[i].catalog);
        buffer_printf(out, " %s\n", examples[i].words);
    }
}

void demo_examples_write(buffer *out, const invocation *call, const demo_contents *made,
                         const char *url)
{
    const char *catalog = made->shop.name;

    buffer_append_string(out, "Try these in another terminal, in this folder:\n");
    for (const sample_search *example = sample_shop_examples; example->purpose != NULL; example++) {
        buffer_printf(out, "\n  # %s\n", example->purpose);
        write_program(out, call, catalog);
        write_search(out, example);
    }
    write_commands(out, call, made);
    write_requests(out, catalog, url);
    buffer_append_string(out, "\n  # Your own feed, which takes the sample shop's place\n");
    write_program(out, call, catalog);
    buffer_append_string(out, " import your-feed.csv\n");
}
