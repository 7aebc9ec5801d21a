#include "feed/editor.h"

#include "feed/offer_parts.h"

static slice name_of(const reshaper *shaper, uint32_t number)
{
    return string_table_get(&shaper->names->names, number);
}

void editor_start(editor *edited, const record *fields)
{
    reshaper *shaper = edited->shaper;

    shaper->fields.count = 0;
    for (size_t i = 0; i < fields->count; i++) {
        record_field item = fields->fields[i];
        origin made_by = reshape_column(shaper, &item)->origin;

        if (made_by == ORIGIN_REPLACED)
            item.name =
                reshape_number(shaper, SLICE(""),
                               slice_after(name_of(shaper, item.name), strlen(NAME_OF_REPLACED)));
        if (made_by != ORIGIN_RULE)
            VECTOR_PUSH(&shaper->fields, item);
    }
    edited->is_current = false;
}

void editor_free(editor *edited)
{
    matcher_free(&edited->tester);
    free(edited->values.items);
    buffer_free(&edited->scratch);
}

const offer *editor_offer(editor *edited)
{
    record fields = reshape_record(edited->shaper);

    if (!edited->is_current)
        offer_make(&edited->item, edited->maker, edited->shaper->columns, &fields);
    edited->item.source = edited->source;
    edited->is_current = true;
    return &edited->item;
}

static void keep_value(void *context, slice value)
{
    editor *edited = context;

    VECTOR_PUSH(&edited->values, arena_copy(&edited->shaper->text, value));
}

slice_list editor_copy_values(editor *edited, const offer *item, field which)
{
    edited->values.count = 0;
    offer_visit_values(item, which, &edited->scratch, keep_value, edited);

    slice *copies = ARENA_ARRAY(&edited->shaper->text, slice, edited->values.count);

    for (size_t i = 0; i < edited->values.count; i++)
        copies[i] = edited->values.items[i];
    return (slice_list){copies, edited->values.count};
}

static bool is_typed(const reshaper *shaper, const target_field *which)
{
    return field_schema_type(&shaper->columns->recipe->declared.schema,
                             target_field_of_offer(which)) > DECLARED_TEXT;
}

field_values editor_get(editor *edited, const target_field *which)
{
    const role_set texts =
        ROLES_OF_LISTS | ROLE_BIT(ROLE_TITLE) | ROLE_BIT(ROLE_DESCRIPTION) | ROLE_BIT(ROLE_BRAND);
    const offer *item = editor_offer(edited);

    if (which->role == ROLE_COUNT || (ROLE_BIT(which->role) & texts) != 0)
        return (field_values){editor_copy_values(edited, item, target_field_of_offer(which)),
                              which->role != ROLE_COUNT || is_typed(edited->shaper, which)};
    if (!maker_has(edited->maker, which->role))
        return (field_values){0};

    slice *value = ARENA_NEW(&edited->shaper->text, slice);

    *value = maker_value(edited->maker, which->role);
    return (field_values){{value, 1}, maker_is_exact(edited->maker, which->role)};
}

static void add_field(reshaper *shaper, const target_field *which, slice value, bool is_exact)
{
    bool is_attribute = which->role == ROLE_COUNT;
    slice prefix = is_exact ? SLICE(NAME_OF_SET) : SLICE(NAME_OF_EDITED);

    if (is_attribute)
        prefix = is_exact || !is_typed(shaper, which) ? SLICE(NAME_OF_SET NAME_OF_ATTRIBUTE)
                                                      : SLICE(NAME_OF_EDITED NAME_OF_ATTRIBUTE);

    uint32_t name = reshape_number(
        shaper, prefix, is_attribute ? which->attribute : slice_of(role_name(which->role)));

    reshape_keep(shaper, (record_field){name, value});
}

/* With `is_cleared`, the columns that would stand in for the chosen one go too. */
static bool gives(const column *meaning, role_set taken, const target_field *which, bool is_cleared)
{
    if (which->role != ROLE_COUNT)
        return ((is_cleared ? meaning->roles : taken) & ROLE_BIT(which->role)) != 0;
    return (meaning->traits & TRAIT_HIDDEN) == 0 &&
           slice_equals(meaning->attribute, which->attribute) &&
           (meaning->needs_words || (taken & ~ROLE_BIT(ROLE_PUBLISHED)) == 0);
}

static void set_aside(reshaper *shaper, const target_field *which, bool is_cleared)
{
    column_contest contest = {0};

    for (size_t i = 0; i < shaper->fields.count; i++)
        contest_enter(&contest, reshape_column(shaper, &shaper->fields.items[i]));
    for (size_t i = 0, count = shaper->fields.count; i < count; i++) {
        record_field item = shaper->fields.items[i];
        column meaning = *reshape_column(shaper, &item);
        role_set others = contest_roles_won(&contest, &meaning);

        if (!gives(&meaning, others, which, is_cleared))
            continue;
        if (meaning.origin == ORIGIN_RULE)
            shaper->fields.items[i].value.length = 0;
        else
            shaper->fields.items[i].name =
                reshape_number(shaper, SLICE(NAME_OF_REPLACED), name_of(shaper, item.name));
        /* A column may have two roles, as one that is both the id and the SKU. */
        for (others &= which->role != ROLE_COUNT ? ~ROLE_BIT(which->role) : 0; others != 0;)
            add_field(shaper, &(target_field){.role = role_set_take(&others)}, item.value,
                      meaning.is_exact);
    }
    reshape_drop_empty(shaper);
}

void editor_set(editor *edited, const target_field *which, field_values values)
{
    reshaper *shaper = edited->shaper;
    record fields = reshape_record(shaper);

    /* An offer keeps its id, even if that came from the code that changes. */
    if ((which->role == ROLE_SKU || which->role == ROLE_GTIN) &&
        reshape_role(shaper, &fields, ROLE_ID).length == 0)
        add_field(shaper, &(target_field){.role = ROLE_ID},
                  arena_copy(&shaper->text, editor_offer(edited)->id), true);
    set_aside(shaper, which, values.list.count == 0 || values.list.items[0].length == 0);
    for (size_t i = 0; i < values.list.count; i++)
        add_field(shaper, which, values.list.items[i], values.is_exact);
    edited->is_current = false;
}
