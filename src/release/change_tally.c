#include "release/change_tally.h"

enum { MOST_EXAMPLES = 5, MOST_EXAMPLE_CHANGES = 10, MOST_LISTED = 20, LEAD_IN_BYTES = 20 };

static const char *const kind_names[CHANGE_KINDS] = {"added", "changed", "removed"};

static void count(named_counts *tally, slice name, change_kind kind)
{
    uint32_t number = string_table_add(&tally->names, name);

    if (number == tally->counts.count)
        VECTOR_PUSH(&tally->counts, (change_count){.name = number});
    tally->counts.items[number].of_kind[kind]++;
}

/* From `start` on, and short enough to read; `null` for no value. */
static void set_excerpt(json_object *out, const char *name, slice text, size_t start)
{
    slice shown = slice_excerpt(slice_after(text, start));
    char *written = string_format("%s%.*s%s", start > 0 ? "…" : "", SLICE_ARGUMENTS(shown),
                                  start + shown.length < text.length ? "…" : "");

    json_set_string(out, name, text.length > 0 ? written : NULL);
    free(written);
}

static slice values_of(buffer *text, const offer *item, field which)
{
    buffer_clear(text);
    offer_write_values(text, item, which, SLICE(", "));
    return buffer_slice(text);
}

static void set_values(json_object *out, const char *name, const offer *item, field which,
                       buffer *scratch)
{
    set_excerpt(out, name, values_of(scratch, item, which), 0);
}

/* Where excerpts of both have to start in order to show how they differ. */
static size_t start_of_difference(slice before, slice after)
{
    size_t at = 0;

    if (!slice_equals(slice_excerpt(before), slice_excerpt(after)))
        return 0;
    while (at < before.length && at < after.length && before.data[at] == after.data[at])
        at++;
    at -= MINIMUM(at, LEAD_IN_BYTES);
    while (at > 0 && ((unsigned char)before.data[at] & 0xC0) == 0x80)
        at--;
    return at;
}

typedef struct changed_offer {
    change_tally *tally;
    const offer *before;
    const offer *after;
    json_object *changes; /* if it is an example */
} changed_offer;

static void add_field(void *context, field which)
{
    changed_offer *pair = context;
    buffer *scratch = &pair->tally->scratch;

    buffer_clear(scratch);
    buffer_append_string(scratch, which.id == FIELD_ATTRIBUTE ? "attributes." : "");
    buffer_append(scratch, which.name);
    count(&pair->tally->fields, buffer_slice(scratch), CHANGE_CHANGED);
    if (pair->changes == NULL || json_length(pair->changes) == MOST_EXAMPLE_CHANGES)
        return;

    json_object *change = json_append_object(pair->changes);

    json_set_slice(change, "field", buffer_slice(scratch));

    buffer other = {0};
    slice before = values_of(scratch, pair->before, which);
    slice after = values_of(&other, pair->after, which);
    size_t start = slice_equals(before, after) ? 0 : start_of_difference(before, after);

    set_excerpt(change, "before", before, start);
    set_excerpt(change, "after", after, start);
    buffer_free(&other);
}

/* NULL once there are enough. */
static json_object *add_example(change_tally *tally, change_kind kind, const offer *item)
{
    if (tally->examples[kind] == NULL)
        tally->examples[kind] = json_object_new_array();
    if (json_length(tally->examples[kind]) == MOST_EXAMPLES)
        return NULL;

    json_object *example = json_append_object(tally->examples[kind]);

    json_set_slice(example, "id", item->id);
    set_values(example, "title", item, field_builtin(FIELD_TITLE), &tally->scratch);
    set_values(example, "price", item, field_builtin(FIELD_PRICE), &tally->scratch);
    set_values(example, "currency", item, field_builtin(FIELD_CURRENCY), &tally->scratch);
    return example;
}

void change_tally_add(change_tally *tally, const offer *before, const offer *after)
{
    const offer *item = after != NULL ? after : before;
    change_kind kind = after != NULL ? CHANGE_CHANGED : CHANGE_REMOVED;

    ASSERT(item != NULL);
    kind = before != NULL ? kind : CHANGE_ADDED;

    json_object *example = add_example(tally, kind, item);

    count(&tally->categories, item->categories.count > 0 ? item->categories.items[0] : SLICE(""),
          kind);
    if (kind == CHANGE_CHANGED)
        offer_visit_differences(
            before, after, add_field,
            &(changed_offer){tally, before, after,
                             example != NULL ? json_add_array(example, "changes") : NULL});
}

static int64_t total_of(const change_count *counted)
{
    return counted->of_kind[CHANGE_ADDED] + counted->of_kind[CHANGE_CHANGED] +
           counted->of_kind[CHANGE_REMOVED];
}

static int compare_counts(const void *left, const void *right)
{
    const change_count *first = left;
    const change_count *second = right;
    int order = COMPARE(total_of(second), total_of(first));

    return order != 0 ? order : COMPARE(first->name, second->name);
}

/* The name of the one in that place once they are sorted, with a terminator. */
static const char *name_at(named_counts *tally, size_t place, buffer *scratch)
{
    if (place == 0)
        memory_sort(tally->counts.items, tally->counts.count, sizeof(change_count), compare_counts);
    buffer_clear(scratch);
    buffer_append(scratch, string_table_get(&tally->names, tally->counts.items[place].name));
    return buffer_string(scratch);
}

void change_tally_finish(json_object *out, change_tally *tally)
{
    json_object *fields = json_add_object(out, "fields");
    json_object *categories = json_add_array(out, "categories");
    json_object *examples = json_add_object(out, "examples");

    for (size_t i = 0; i < MINIMUM(tally->fields.counts.count, MOST_LISTED); i++) {
        const char *name = name_at(&tally->fields, i, &tally->scratch);

        json_set_integer(fields, name, total_of(&tally->fields.counts.items[i]));
    }
    for (size_t i = 0; i < MINIMUM(tally->categories.counts.count, MOST_LISTED); i++) {
        json_object *category = json_append_object(categories);
        const char *name = name_at(&tally->categories, i, &tally->scratch);

        json_set_string(category, "category", name[0] != '\0' ? name : NULL);
        for (change_kind kind = 0; kind < CHANGE_KINDS; kind++)
            json_set_integer(category, kind_names[kind],
                             tally->categories.counts.items[i].of_kind[kind]);
    }
    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++)
        json_object_object_add(examples, kind_names[kind],
                               tally->examples[kind] != NULL ? tally->examples[kind]
                                                             : json_object_new_array());
    string_table_free(&tally->fields.names);
    string_table_free(&tally->categories.names);
    free(tally->fields.counts.items);
    free(tally->categories.counts.items);
    buffer_free(&tally->scratch);
}
