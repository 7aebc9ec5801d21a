#include "base/clock.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/replica_news.h"
#include "cli/table.h"
#include "navigation/page.h"
#include "navigation/page_file.h"
#include "navigation/page_store.h"
#include "navigation/pages.h"

typedef struct page_job {
    const invocation *call;
    navigator *navigation;
    json_object *report;
    buffer text;
} page_job;

static status list_pages(page_job *job, error *err)
{
    static const table_member members[] = {
        {"slug", "Slug", COLUMN_PLAIN},
        {"status", "Status", COLUMN_PLAIN},
        {"title", "Title", COLUMN_CUT},
        {"category", "Category", COLUMN_CUT | COLUMN_OPTIONAL},
        {"brand", "Brand", COLUMN_CUT | COLUMN_OPTIONAL},
        {"updated_at", "Changed", COLUMN_OPTIONAL},
        {0},
    };
    const read_request request = {slice_of(job->call->address.name), job->call->flags,
                                  .is_operator = true, .now = clock_now()};
    status result = pages_list(&job->text, job->navigation, &request, err);

    if (result != STATUS_OK ||
        (result = json_parse(&job->report, buffer_slice(&job->text), err)) != STATUS_OK)
        return result;

    json_object *pages = json_member(job->report, "pages");
    int64_t total = json_member_integer(job->report, "total");

    buffer_clear(&job->text);
    if (json_length(pages) > 0) {
        table_write_objects(&job->text, members, pages);
        buffer_append_byte(&job->text, '\n');
    }
    count_write(&job->text, total, "page");
    buffer_append_string(&job->text, (size_t)total > json_length(pages)
                                         ? "; --limit and --offset list the others.\n"
                                         : ".\n");
    return STATUS_OK;
}

static status show_page(page_job *job, error *err)
{
    const catalog_address *address = &job->call->address;
    catalog *store;
    status result =
        catalog_open(&store, address->data_folder, slice_of(address->name), CATALOG_EXISTING, err);

    if (result == STATUS_OK &&
        (result = page_store_read(&job->report, store, slice_of(job->call->operands.items[1]), true,
                                  err)) == STATUS_OK)
        page_file_write(&job->text, job->report);
    catalog_close(store);
    return result;
}

static status choose_slug(slice *out, const invocation *call, json_object *page, const char *path,
                          error *err)
{
    slice last_part = slice_of(basename(path));

    if (call->operands.count > 2) /* which wins, so that a page can be copied */
        json_set_string(page, "slug", call->operands.items[1]);
    if (json_member(page, "slug") != NULL)
        *out = slice_of(json_object_get_string(json_member(page, "slug")));
    else if (strcmp(path, "-") == 0 || !slice_split(out, &last_part, '.') ||
             name_check("page", *out, err) != STATUS_OK)
        return error_set(
            err, STATUS_INVALID,
            "the page needs a slug of a-z, 0-9, _ and -; give one with `pages put SLUG "
            "FILE`, or as `slug` in the file");
    return STATUS_OK;
}

static status put_page(page_job *job, error *err)
{
    const invocation *call = job->call;
    const char *path = call->operands.items[call->operands.count - 1];
    const char *encoding = json_member_string(call->flags, "encoding");
    page_edit edit = {.kind = PAGE_PUT, .catalog = slice_of(call->address.name)};
    page_outcome outcome = {0};
    status result;

    if ((result = page_file_read(&edit.value, path, encoding, err)) == STATUS_OK &&
        (result = choose_slug(&edit.slug, call, edit.value, path, err)) == STATUS_OK)
        result = pages_edit(&outcome, job->navigation, &edit, err);
    job->report = outcome.page;
    if (result == STATUS_OK) {
        json_set_slice(call->made, "page", edit.slug);
        output_warnings(json_member(outcome.page, "warnings"));
        buffer_printf(&job->text, "%s the page %.*s%s\n", outcome.is_new ? "Added" : "Saved",
                      SLICE_ARGUMENTS(edit.slug),
                      page_is_published(outcome.page)
                          ? ", which is published."
                          : " as a draft; `status: published` shows it to shoppers.");
    }
    json_object_put(edit.value);
    return result;
}

static status delete_page(page_job *job, error *err)
{
    const char *slug = job->call->operands.items[1];
    const page_edit edit = {PAGE_DELETE, slice_of(job->call->address.name), .slug = slice_of(slug)};
    page_outcome outcome;

    job->report = json_object_new_object();
    json_set_string(job->report, "deleted", slug);
    buffer_printf(&job->text, "Deleted the page %s.\n", slug);
    return pages_edit(&outcome, job->navigation, &edit, err);
}

static status act(page_job *job, error *err)
{
    const invocation *call = job->call;

    if (invocation_is_action(call, "list", 0))
        return list_pages(job, err);
    if (json_object_object_length(call->flags) > (json_member(call->flags, "encoding") != NULL))
        return error_set(err, STATUS_INVALID,
                         "that option is for `pages list`; a page's status, category and brand "
                         "go in its file");
    if (invocation_is_action(call, "show", 1))
        return show_page(job, err);
    if (invocation_is_action(call, "put", 1) || invocation_is_action(call, "put", 2))
        return put_page(job, err);
    if (invocation_is_action(call, "delete", 1))
        return delete_page(job, err);
    return error_set(err, STATUS_INVALID,
                     "use `pages list`, `show SLUG`, `put [SLUG] FILE` or `delete SLUG`");
}

static exit_status run_pages(const invocation *call)
{
    page_job job = {.call = call};
    error err;
    status result = navigator_open(&job.navigation, call->address.data_folder, &err);

    if (result == STATUS_OK)
        result = act(&job, &err);
    navigator_close(job.navigation);
    return replica_news_send(call, command_finish(call, result, job.report, &job.text, &err));
}

static const flag flags[] = {
    {"encoding", FLAG_VALUE, "NAME", "Of the file to put, if it is not UTF-8."},
    {0},
};

static const char *const examples[] = {
    "pages put summer-sale.md", "pages put sony sony.yaml", "pages list --status draft",
    "pages show summer-sale",   "pages delete summer-sale", NULL,
};

const command pages_command = {
    .name = "pages",
    .operands = "list | show SLUG | put [SLUG] FILE | delete SLUG",
    .summary = "Write the pages that shoppers get with their products.",
    .description = "FILE is Markdown with front matter, YAML or JSON; - is standard input. `put` "
                   "replaces the whole page, and `show` prints one as Markdown that it takes back.",
    .flags = flags,
    .parameters = page_list_parameters,
    .examples = examples,
    .run = run_pages,
};
