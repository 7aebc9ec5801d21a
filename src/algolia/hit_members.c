#include "algolia/hit_members.h"

#include "algolia/attribute.h"
#include "base/bitset.h"
#include "base/json_writer.h"
#include "search/offer_json.h"
#include "search/parameter.h"

enum { MOST_MARKED = 100, DEFAULT_SNIPPET_WORDS = 10, MOST_SNIPPET_WORDS = 1000 };

static status read_snippet_length(size_t *out, slice typed, error *err)
{
    int64_t words = DEFAULT_SNIPPET_WORDS;

    if (typed.length > 0 &&
        (!slice_to_integer(&words, typed) || words < 1 || words > MOST_SNIPPET_WORDS))
        return error_set(err, STATUS_INVALID,
                         "attributesToSnippet takes from 1 to %d words, as in description:20",
                         MOST_SNIPPET_WORDS);
    *out = (size_t)words;
    return STATUS_OK;
}

static status read_marked(marked_attributes *out, const reading *within, slice_list names,
                          bool are_snippets, error *err)
{
    status result = STATUS_OK;

    *out = (marked_attributes){ARENA_ZEROED(&within->desk->pool, marked_attribute, names.count),
                               names.count};
    for (size_t i = 0; result == STATUS_OK && i < names.count; i++) {
        marked_attribute *made = &out->items[i];
        algolia_attribute named = {0};
        slice length = names.items[i];
        slice name = {0};

        slice_split(&name, &length, ':');
        made->is_all = slice_is(name, "*");
        if (!made->is_all)
            result = algolia_attribute_read(&named, within, name, err);
        made->which = named.which;
        if (result == STATUS_OK && are_snippets)
            result = read_snippet_length(&made->words, length, err);
    }
    return result;
}

status hit_members_read(hit_members *out, const reading *within, json_object *query, error *err)
{
    arena *pool = &within->desk->pool;
    slice_list highlighted = {&SLICE("*"), 1};
    slice_list snipped = {0};
    status result;

    *out = (hit_members){.are_records = reading_schema(within)->is_records};
    if ((result = parameter_list(&highlighted, query, "attributesToHighlight", MOST_MARKED, pool,
                                 err)) != STATUS_OK ||
        (result = parameter_list(&snipped, query, "attributesToSnippet", MOST_MARKED, pool, err)) !=
            STATUS_OK ||
        (result = read_marked(&out->highlighted, within, highlighted, false, err)) != STATUS_OK ||
        (result = read_marked(&out->snipped, within, snipped, true, err)) != STATUS_OK ||
        (result = mark_style_read(&out->style, query, err)) != STATUS_OK)
        return result;
    return parameter_boolean(&out->omits_unmatched_items, query,
                             "restrictHighlightAndSnippetArrays", err);
}

/* The entry that names the field, or else one that covers it, or else NULL. */
static const marked_attribute *entry_for(marked_attributes wanted, field which)
{
    const marked_attribute *covering = NULL;

    for (const marked_attribute *each = wanted.items; each < wanted.items + wanted.count; each++) {
        if (!each->is_all && field_equals(each->which, which))
            return each;
        if (each->is_all ||
            (each->which.id == which.id && slice_is(each->which.name, "attributes")))
            covering = each;
    }
    return covering;
}

static bool is_matched(uint64_t bits, size_t word_number)
{
    return (bits >> word_number % WORD_BITS & 1) != 0;
}

static uint64_t words_within(mark_list marks, slice shown)
{
    uint64_t bits = 0;

    for (const mark *each = marks.items; each < marks.items + marks.count; each++) {
        if (each->text.data < shown.data + shown.length &&
            shown.data < each->text.data + each->text.length)
            bits |= each->words;
    }
    return bits;
}

static slice match_level(const text_query *asked, uint64_t bits)
{
    if (bits == 0)
        return SLICE("none");
    for (size_t i = 0; i < asked->count; i++) {
        if (asked->words[i].need != NEED_OPTIONAL && !is_matched(bits, i))
            return SLICE("partial");
    }
    return SLICE("full");
}

static void write_matched_words(buffer *out, const text_query *asked, slice text, mark_list marks)
{
    uint64_t bits = words_within(marks, text);
    size_t unmarked = 0;
    const char *next = text.data;

    JSON_WRITE_KEY(out, "matchedWords");
    json_write_open(out, '[');
    for (size_t i = 0; i < asked->count; i++) {
        if (is_matched(bits, i))
            json_write_string(out, asked->words[i].typed);
    }
    json_write_close(out, ']');
    if (marks.count == 0)
        return;
    for (const mark *each = marks.items; each < marks.items + marks.count; each++) {
        unmarked += slice_trim((slice){next, (size_t)(each->text.data - next)}).length;
        next = each->text.data + each->text.length;
    }
    JSON_WRITE_KEY(out, "fullyHighlighted");
    json_write_raw(out, unmarked == 0 && next == text.data + text.length ? SLICE("true")
                                                                         : SLICE("false"));
}

static void write_value(buffer *out, const hit_members *self, const marked_attribute *entry,
                        slice text, field_id id, bool is_listed)
{
    mark_list marks = match_finder_find(self->finder, text, id);
    slice shown = entry->words > 0 ? marked_text_snippet(text, marks, entry->words) : text;

    if (is_listed && self->omits_unmatched_items && marks.count == 0)
        return;
    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "value");
    marked_text_write(out, &self->style, text, shown, marks);
    JSON_WRITE_KEY(out, "matchLevel");
    json_write_string(out, match_level(self->asked, words_within(marks, shown)));
    if (entry->words == 0)
        write_matched_words(out, self->asked, text, marks);
    json_write_close(out, '}');
}

static void write_builtins(buffer *out, const hit_members *self, marked_attributes wanted,
                           const offer *item)
{
    const slice texts[FIELD_ATTRIBUTE] = {
        [FIELD_ID] = item->id,       [FIELD_TITLE] = item->title,
        [FIELD_BRAND] = item->brand, [FIELD_DESCRIPTION] = item->description,
        [FIELD_SKU] = item->sku,     [FIELD_GTIN] = item->gtin,
        [FIELD_MPN] = item->mpn,
    };
    const marked_attribute *entry;

    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++) {
        if (texts[id].length == 0 || (entry = entry_for(wanted, field_builtin(id))) == NULL)
            continue;
        json_write_key(out, field_builtin(id).name);
        write_value(out, self, entry, texts[id], id, false);
    }
    if (item->categories.count == 0 ||
        (entry = entry_for(wanted, field_builtin(FIELD_CATEGORIES))) == NULL)
        return;
    JSON_WRITE_KEY(out, "categories");
    json_write_open(out, '[');
    for (size_t i = 0; i < item->categories.count; i++)
        write_value(out, self, entry, item->categories.items[i], FIELD_CATEGORIES, true);
    json_write_close(out, ']');
}

/* Those of one name, which as in the offer are a list if there are several. */
static void write_attribute(buffer *out, const hit_members *self, const marked_attribute *entry,
                            const attribute *values, size_t count)
{
    if (self->are_records)
        record_write_key(out, values->name);
    else
        json_write_key(out, values->name);
    if (count > 1)
        json_write_open(out, '[');
    for (size_t i = 0; i < count; i++)
        write_value(out, self, entry, values[i].value, FIELD_ATTRIBUTE, count > 1);
    if (count > 1)
        json_write_close(out, ']');
}

static void write_attributes(buffer *out, const hit_members *self, marked_attributes wanted,
                             const offer *item)
{
    const attribute *all = item->attributes;
    bool is_nested = false;

    for (size_t start = 0, end; start < item->attribute_count; start = end) {
        const marked_attribute *entry =
            entry_for(wanted, (field){FIELD_ATTRIBUTE, all[start].name});

        end = start + 1;
        while (end < item->attribute_count && slice_equals(all[end].name, all[start].name))
            end++;
        if (entry == NULL || all[start].is_private)
            continue;
        if (!is_nested && !self->are_records) {
            JSON_WRITE_KEY(out, "attributes");
            json_write_open(out, '{');
            is_nested = true;
        }
        write_attribute(out, self, entry, &all[start], end - start);
    }
    if (is_nested)
        json_write_close(out, '}');
}

static void write_result(buffer *out, const hit_members *self, const char *name,
                         marked_attributes wanted, const offer *item)
{
    if (wanted.count == 0)
        return;
    json_write_key(out, slice_of(name));
    json_write_open(out, '{');
    write_builtins(out, self, wanted, item);
    write_attributes(out, self, wanted, item);
    json_write_close(out, '}');
}

void hit_members_write(buffer *out, void *members, const offer *item)
{
    const hit_members *self = members;
    char *name =
        string_format("%.*s/%.*s", SLICE_ARGUMENTS(item->source), SLICE_ARGUMENTS(item->id));

    JSON_WRITE_KEY(out, "objectID");
    json_write_string(out, slice_of(name));
    free(name);
    match_finder_enter(self->finder, item);
    write_result(out, self, "_highlightResult", self->highlighted, item);
    write_result(out, self, "_snippetResult", self->snipped, item);
}
