#include "algolia/attribute.h"

#include "search/parameter.h"

static int level_in(slice name)
{
    const slice starts[] = {SLICE("categories.lvl"), SLICE("category.lvl"),
                            SLICE("hierarchicalCategories.lvl")};
    int64_t level;

    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (slice_starts_with(name, starts[i]) &&
            slice_to_integer(&level, slice_after(name, starts[i].length)) && level >= 0)
            return (int)MINIMUM(level, CATEGORY_MAX_DEPTH);
    }
    return ANY_LEVEL;
}

status algolia_attribute_read(algolia_attribute *out, const reading *within, slice name, error *err)
{
    const field_schema *schema = reading_schema(within);

    *out = (algolia_attribute){name, .level = schema->is_records ? ANY_LEVEL : level_in(name)};
    if (parameter_field_in(&out->which, "attribute",
                           out->level != ANY_LEVEL ? SLICE("categories") : name, schema,
                           &within->desk->pool, err) != STATUS_OK)
        return error_set(err, STATUS_INVALID,
                         "\"%.*s\" is not an attribute's name; give one such as brand",
                         SLICE_ARGUMENTS(slice_excerpt(name)));
    out->which = reading_field(within, out->which);
    return STATUS_OK;
}

bool algolia_attribute_is_countable(const algolia_attribute *self)
{
    return field_type_of(self->which.id) != FIELD_TYPE_PRESENCE && self->which.id != FIELD_TITLE;
}
