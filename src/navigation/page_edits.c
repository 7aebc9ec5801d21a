/* The part of pages.h that edits. */
#include "base/clock.h"
#include "navigation/markdown.h"
#include "navigation/page.h"
#include "navigation/page_search.h"
#include "navigation/page_store.h"
#include "navigation/pages.h"

typedef struct page_editor {
    const page_edit *edit;
    reading within;
    catalog *store;
    json_object *current; /* or NULL */
} page_editor;

static bool is_unchanged(json_object *page, json_object *current)
{
    json_object_object_foreach (page, name, value) {
        if (!json_object_equal(value, json_member(current, name)))
            return false;
    }
    return true;
}

static status check_and_store(page_editor *self, json_object *page, error *err)
{
    char *html;
    status result = page_search_check(&self->within, page, err);

    if (result != STATUS_OK || is_unchanged(page, self->current))
        return result;
    if ((result = markdown_to_html(&html, json_slice(json_member(page, "body")), err)) == STATUS_OK)
        result = page_store_write(self->store, page, html, err);
    else
        error_prefix(err, "body: ");
    free(html);
    return result;
}

static status save(page_editor *self, error *err)
{
    const page_edit *edit = self->edit;
    json_object *patched = NULL;
    json_object *page;

    if (edit->kind == PAGE_PATCH) {
        json_object_deep_copy(self->current, &patched, NULL);
        json_merge_patch(patched, edit->value);
    }

    status result = page_read(&page, patched != NULL ? patched : edit->value, edit->slug, err);

    if (result == STATUS_OK)
        result = check_and_store(self, page, err);
    json_object_put(page);
    json_object_put(patched);
    return result;
}

static status edit_in_transaction(page_outcome *out, page_editor *self, error *err)
{
    const page_edit *edit = self->edit;
    status result = (edit->kind == PAGE_PUT ? page_store_find : page_store_read)(
        &self->current, self->store, edit->slug, true, err);

    out->is_new = self->current == NULL;
    if (result == STATUS_OK && edit->conditions != NULL)
        result = edit_conditions_check(&out->verdict, edit->conditions, self->current, !out->is_new,
                                       err);
    if (result != STATUS_OK)
        return result;
    if (edit->kind == PAGE_DELETE)
        return page_store_delete(self->store, edit->slug, err);
    result = save(self, err);
    return result == STATUS_OK ? page_store_read(&out->page, self->store, edit->slug, true, err)
                               : result;
}

/* They are no errors, since a page may be written before its products arrive. */
static void add_warnings(json_object *page, reading *within)
{
    json_object *parameters = json_object_new_object();
    json_object *found = NULL;
    buffer answer = {0};
    error ignored;

    json_set_integer(parameters, "limit", 0);
    if (page_search_write(&answer, within, page, parameters, &ignored) == STATUS_OK)
        (void)json_parse(&found, buffer_slice(&answer), &ignored);

    json_object *warnings = json_member(found, "warnings");

    if (found != NULL && json_member_integer(found, "total") == 0) {
        warnings = warnings != NULL ? warnings : json_add_array(found, "warnings");
        json_object_array_add(
            warnings, json_new_slice(SLICE("the page now has no products on the default channel; "
                                           "check its category, brand and search")));
    }
    if (warnings != NULL)
        json_object_object_add(page, "warnings", json_object_get(warnings));
    json_object_put(found);
    json_object_put(parameters);
    buffer_free(&answer);
}

status pages_edit(page_outcome *out, navigator *self, const page_edit *edit, error *err)
{
    const read_request as_shopper = {edit->catalog, .now = clock_now()};
    page_editor editor = {.edit = edit};
    status result;

    *out = (page_outcome){0};
    if ((result = reading_begin(&editor.within, self->service, &as_shopper, err)) == STATUS_OK &&
        (result = navigator_take_store(&editor.store, self, &editor.within, err)) == STATUS_OK &&
        (result = database_begin(editor.store->db, err)) == STATUS_OK)
        result = database_end(editor.store->db, edit_in_transaction(out, &editor, err), err);
    navigator_return_store(self, editor.store);
    if (result == STATUS_OK && out->page != NULL) {
        out->tag = entity_tag_of(out->page);
        add_warnings(out->page, &editor.within);
    }
    json_object_put(editor.current);
    reading_end(&editor.within);
    return result;
}
