#include "release/field_notes.h"

#include "base/spelling.h"
#include "model/item_noun.h"

static bool is_at_or_below(slice name, slice parent)
{
    return slice_starts_with(name, parent) &&
           (name.length == parent.length || name.data[parent.length] == '.');
}

void field_notes_add(json_object *notes, const view *live, const char *naming, field which)
{
    if (which.id != FIELD_ATTRIBUTE)
        return;

    arena pool = {0};
    slice_list names = live->engine->functions->attribute_names(live->engine, &pool);
    spelling_guess guess = {.typed = which.name};
    bool is_had = false;

    for (size_t i = 0; !is_had && i < names.count; i++) {
        is_had = is_at_or_below(names.items[i], which.name);
        spelling_consider(&guess, names.items[i]);
    }
    for (field_id id = 0; id < FIELD_ATTRIBUTE; id++)
        spelling_consider(&guess, field_builtin(id).name);

    const char *ending = guess.best.length > 0 ? arena_printf(&pool, "; did you mean %.*s?",
                                                              SLICE_ARGUMENTS(guess.best))
                                               : ".";

    if (!is_had)
        json_object_array_add(
            notes, json_object_new_string(
                       arena_printf(&pool, "%s names the field \"%.*s\", which no %s has%s", naming,
                                    SLICE_ARGUMENTS(slice_excerpt(which.name)),
                                    item_noun_of(live->release.schema.is_records).one, ending)));
    arena_free(&pool);
}
