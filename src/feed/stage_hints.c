/* What an import says of a feed as a whole, rather than of a row. */
#include "base/spelling.h"
#include "feed/staging.h"

#include <inttypes.h>

enum { MOST_NAMES_SHOWN = 20 };

static void hint_unpublished(buffer *out, const staging *job)
{
    uint64_t count = job->total.unpublished;

    if (count > 0)
        buffer_printf(out, "left out %" PRIu64 " unpublished or draft %s", count,
                      count == 1 ? "offer" : "offers");
}

static void hint_private(buffer *out, const staging *job)
{
    const mapping *compiled = &job->workers[0].columns;
    const char *opening = recipe_is_for_records(&job->rules)
                              ? "kept private, so that only admin keys see: "
                              : "kept private, so that shoppers see none of: ";
    string_table names = {0};

    for (size_t i = 0; i < compiled->columns.count; i++) {
        const column *meaning = &compiled->columns.items[i];

        if (meaning->is_private && meaning->roles == 0 && (meaning->traits & TRAIT_HIDDEN) == 0)
            string_table_add(&names, meaning->attribute);
    }
    for (size_t i = 0; i < MINIMUM(string_table_count(&names), MOST_NAMES_SHOWN); i++)
        buffer_printf(out, "%s%.*s", i > 0 ? ", " : opening,
                      SLICE_ARGUMENTS(slice_excerpt(string_table_get(&names, i))));
    if (string_table_count(&names) > MOST_NAMES_SHOWN)
        buffer_printf(out, " and %zu more", string_table_count(&names) - MOST_NAMES_SHOWN);
    string_table_free(&names);
}

static void hint_separator(buffer *out, const staging *job)
{
    const category_marks *seen = &job->total.marks;

    if (job->rules.between_levels == '\0' && seen->with_levels == 0 &&
        2 * MAXIMUM(seen->with_slash, seen->with_bar) > seen->offers)
        buffer_printf(out,
                      "most categories hold a %s and none a >; if that separates their levels, add "
                      "--category-separator '%s'",
                      seen->with_slash > seen->with_bar ? "/" : "|",
                      seen->with_slash > seen->with_bar ? "/" : "|");
}

static bool has_column_for(const mapping *compiled, const declared_field *declared)
{
    for (size_t i = 0; i < compiled->columns.count; i++) {
        slice name = compiled->columns.items[i].attribute;

        if (slice_equals(name, declared->name) ||
            (declared->type == DECLARED_GEO && name.length > 0 &&
             declared_field_half(declared, name) >= 0))
            return true;
    }
    return false;
}

static void hint_undelivered(buffer *out, const staging *job)
{
    const declared_fields *declared = &job->rules.declared;

    if (job->offers == 0 || job->rules.is_supplement || !recipe_is_for_records(&job->rules))
        return;
    for (size_t i = 0; i < declared->count; i++) {
        if (!has_column_for(&job->workers[0].columns, &declared->items[i]))
            buffer_printf(out, "%s%.*s", out->length > 0 ? ", " : "no column gives the declared ",
                          SLICE_ARGUMENTS(declared->items[i].name));
    }
    if (out->length > 0)
        buffer_append_string(out, "; if one has another name, use --map FIELD=COLUMN");
}

static void hint_mistyped_field(buffer *out, const map_entry *entry)
{
    spelling_guess guess = {.typed = entry->target.attribute};

    if (entry->target.role != ROLE_COUNT ||
        slice_starts_with(entry->field, SLICE(NAME_OF_ATTRIBUTE)))
        return;
    for (role which = 0; which < ROLE_COUNT; which++)
        spelling_consider(&guess, slice_of(role_name(which)));
    if (guess.best.length > 0)
        buffer_printf(out,
                      "--map %.*s makes an attribute of that name; did you mean %.*s? `--map "
                      "%.*s=` clears it",
                      SLICE_ARGUMENTS(entry->field), SLICE_ARGUMENTS(guess.best),
                      SLICE_ARGUMENTS(entry->field));
}

static void add_hint(json_object *messages, staging *job, buffer *hint)
{
    if (hint->length > 0)
        json_object_array_add(messages, json_object_new_string(arena_printf(&job->pool, "%s: %s",
                                                                            job->options->source,
                                                                            buffer_string(hint))));
    buffer_free(hint);
}

void staging_add_hints(json_object *messages, staging *job)
{
    static void (*const writers[])(buffer *, const staging *) = {hint_unpublished, hint_private,
                                                                 hint_separator, hint_undelivered};
    buffer hint = {0};

    stage_worker_update_columns(&job->workers[0]);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        writers[i](&hint, job);
        add_hint(messages, job, &hint);
    }
    for (size_t i = 0; !recipe_is_for_records(&job->rules) && i < job->rules.map_count; i++) {
        hint_mistyped_field(&hint, &job->rules.map[i]);
        add_hint(messages, job, &hint);
    }
}
