#include "feed/mapping.h"

#include "feed/byte_scan.h"
#include "feed/location_columns.h"
#include "model/field.h"

enum {
    CODE_LENGTH = 3,
    RANK_OF_RULE = 0,
    RANK_OF_DERIVED = 1,
    RANK_OF_DIALECT = 2,
    RANK_OF_COMMON = 100,
    RANK_STEP = 2,         /* leaves room for `g:id` just before `id` */
    RANK_OF_VARIANT = 300, /* `price_eur` comes after every plain name */
};

/* A name in the forms in which it is looked up. */
typedef struct spelling {
    slice written;
    buffer attribute;
    buffer key;
} spelling;

static bool drop_prefix(slice *text, const char *prefix)
{
    bool has_it = slice_starts_with(*text, slice_of(prefix));

    *text = slice_after(*text, has_it ? strlen(prefix) : 0);
    return has_it;
}

/* A column without a name is `column_3`, which a map may call `3`. */
static bool key_matches(const map_entry *entry, slice key)
{
    if (entry->key.length == 0 || location_pattern_is(entry))
        return false;
    return slice_equals(key, entry->key) ||
           (drop_prefix(&key, ascii_is_digit(entry->key.data[0]) ? "column" : NAME_OF_ATTRIBUTE) &&
            slice_equals(key, entry->key));
}

/* The currency at the end of a name such as `price_eur`. */
static currency named_currency(slice name)
{
    if (name.length <= CODE_LENGTH + 1 || name.data[name.length - CODE_LENGTH - 1] != '_')
        return CURRENCY_NONE;
    return currency_parse(slice_after(name, name.length - CODE_LENGTH));
}

static bool find_roles(column *out, const dialect *family, slice key, unsigned first_rank)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        unsigned position;

        if (!patterns_match(&position, family->columns[which], key))
            continue;
        if (out->roles == 0)
            out->rank = first_rank + position * RANK_STEP;
        out->roles |= ROLE_BIT(which);
    }
    return out->roles != 0;
}

static void apply_notes(column *out, const column_note *notes, slice key)
{
    for (; notes != NULL && notes->columns != NULL; notes++) {
        if (!patterns_match(NULL, notes->columns, key))
            continue;
        out->duty = out->duty != DUTY_NONE ? out->duty : notes->duty;
        out->traits |= notes->traits;
    }
}

static unsigned number_in(slice key)
{
    unsigned number = 0;

    for (size_t i = 0; i < key.length; i++) {
        if (ascii_is_digit(key.data[i]))
            number = number * 10 + (unsigned)(key.data[i] - '0');
    }
    return number;
}

static void apply_dialect(column *out, const dialect *family, slice name, slice key)
{
    apply_notes(out, family->notes, key);
    if (family != &common_dialect && !family->is_export)
        apply_notes(out, common_dialect.notes, key);
    if (slice_starts_with(key, SLICE("stockbylocation.")) ||
        slice_starts_with(key, SLICE("stock_by_location."))) {
        out->roles = ROLE_BIT(ROLE_STOCK_BY_LOCATION);
        out->location = slice_trim(slice_after(name, find_byte(name, 0, '.') + 1));
    } else if (find_roles(out, family, key, RANK_OF_DIALECT) ||
               (!family->is_export && (out->traits & (TRAIT_PLAIN | TRAIT_HIDDEN)) == 0 &&
                find_roles(out, &common_dialect, key, RANK_OF_COMMON))) {
        out->rank += !slice_starts_with(name, SLICE("g:"));
        out->needs_words = slice_is(key, "googleproductcategory");
    } else if (out->unit != CURRENCY_NONE && !family->is_export) {
        slice stem = slice_first(key, key.length - CODE_LENGTH);

        if (find_roles(out, family, stem, 0) || find_roles(out, &common_dialect, stem, 0))
            out->roles &= ROLES_OF_PRICES;
        out->rank = RANK_OF_VARIANT;
    }
}

static void apply_map(column *out, const recipe *rules, slice key)
{
    role_set mapped = 0;

    out->roles &= ~rules->mapped;
    for (size_t i = 0; i < rules->map_count; i++) {
        const map_entry *entry = &rules->map[i];

        if (!key_matches(entry, key))
            continue;
        out->needs_words = false;
        /* In a supplement, a `name` that is mapped to a category must not retitle the offers. */
        if (entry->target.role == ROLE_COUNT || rules->is_supplement)
            out->roles = 0;
        /* The value would stay as an attribute, even in a dialect that hides its own column. */
        if (entry->target.role == ROLE_PUBLISHED)
            apply_notes(out, rules->dialect->notes, SLICE("published"));
        if (entry->target.role != ROLE_COUNT) {
            mapped |= ROLE_BIT(entry->target.role);
            continue;
        }
        out->attribute = entry->target.attribute;
        out->traits &= ~(unsigned)TRAIT_HIDDEN;
        apply_notes(out, rules->dialect->notes, entry->target.attribute);
    }
    out->roles |= mapped;
}

/* False for a name that the feed gave. */
static bool compile_own_name(column *out, const recipe *rules, slice name)
{
    role which;

    *out = (column){.origin = ORIGIN_RULE, .rank = RANK_OF_RULE, .is_exact = true};
    if (drop_prefix(&name, NAME_OF_REPLACED)) {
        *out = (column){.origin = ORIGIN_REPLACED, .traits = TRAIT_HIDDEN};
        return true;
    }
    if (drop_prefix(&name, NAME_OF_DERIVED)) {
        out->origin = ORIGIN_DIALECT;
        out->rank = RANK_OF_DERIVED;
    } else if (drop_prefix(&name, NAME_OF_EDITED)) {
        out->is_exact = false;
    } else if (!drop_prefix(&name, NAME_OF_SET)) {
        return false;
    }
    if (drop_prefix(&name, NAME_OF_ATTRIBUTE) && name.length > 0) {
        out->attribute = name;
        return true;
    }
    out->traits = TRAIT_HIDDEN;
    if (!role_find(&which, name))
        return true;
    /* Packed locations stand for the very columns that the map chose. */
    if (out->origin != ORIGIN_DIALECT || which == ROLE_STOCK_BY_LOCATION ||
        (rules->mapped & ROLE_BIT(which)) == 0)
        out->roles = ROLE_BIT(which);
    return true;
}

static slice tidy_attribute(const dialect *family, slice name)
{
    /* Shopify's `Color (product.metafields.shopify.color)`, and PrestaShop's `Tags (x,y,z...)`. */
    static const char *const explanations[] = {"_product.metafields.", "_variant.metafields.",
                                               "_x_y_z"};

    if (drop_prefix(&name, NAME_OF_ATTRIBUTE) || family->is_export)
        return name;
    for (pattern_list prefix = family->needless_prefixes; prefix != NULL && *prefix != NULL;
         prefix++)
        drop_prefix(&name, *prefix);
    for (size_t i = 0; i < COUNT_OF(explanations); i++)
        name = slice_first(name, find_text(name, 0, slice_of(explanations[i])));
    return name.length > 0 ? name : SLICE("unnamed");
}

/* A record's columns mean nothing, but for its id. */
static void compile_for_records(column *out, const recipe *rules, slice spelled, slice key)
{
    *out = (column){.attribute = spelled.length > 0 ? spelled : SLICE("unnamed")};
    if (!drop_prefix(&out->attribute, NAME_OF_ATTRIBUTE)) {
        out->roles = slice_is(key, "id") ? ROLE_BIT(ROLE_ID) : 0;
        apply_notes(out, rules->dialect->notes, key);
    }
    apply_map(out, rules, key);
}

/* *out borrows from the recipe and from `name`. */
static void compile(column *out, const recipe *rules, spelling *name)
{
    const dialect *family = rules->dialect;
    slice written = name->written;

    if (compile_own_name(out, rules, written))
        return;
    if (family->is_export) {
        drop_prefix(&written, "g:");
        field_write_name(&name->attribute, written);
    } else {
        recipe_write_name(&name->attribute, written);
    }
    recipe_write_key(&name->key, written);

    slice spelled = buffer_slice(&name->attribute);

    if (recipe_is_for_records(rules)) {
        compile_for_records(out, rules, spelled, buffer_slice(&name->key));
        return;
    }
    *out = (column){
        .attribute = spelled.length > 0 ? tidy_attribute(family, spelled) : SLICE("unnamed"),
        .unit = named_currency(spelled),
        .is_exact = family->is_export,
        .slot = number_in(spelled),
    };
    apply_dialect(out, family, written, family->is_export ? spelled : buffer_slice(&name->key));
    apply_map(out, rules, buffer_slice(&name->key));
    location_column_apply_map(out, rules, written);
}

static void spelling_free(spelling *name)
{
    buffer_free(&name->attribute);
    buffer_free(&name->key);
}

void mapping_add(mapping *target, slice name)
{
    spelling spelled = {.written = name};
    column added;

    compile(&added, target->recipe, &spelled);

    declared_type type = field_schema_type(&target->recipe->declared.schema,
                                           (field){FIELD_ATTRIBUTE, added.attribute});

    added.is_declared_number = type == DECLARED_MONEY || type == DECLARED_NUMBER;
    added.is_private = field_is_private(added.attribute);
    added.attribute = arena_copy(&target->text, added.attribute);
    if (added.location.length > 0)
        added.location = arena_copy(&target->text, added.location);
    added.store_rank = location_column_rank(&added, target->recipe);
    target->names_stores |= added.store_rank > 0;
    target->roles |= added.roles;
    target->duties |= 1U << added.duty;
    target->traits |= added.traits;
    VECTOR_PUSH(&target->columns, added);
    spelling_free(&spelled);
}

void mapping_free(mapping *target)
{
    free(target->columns.items);
    arena_free(&target->text);
    *target = (mapping){.recipe = target->recipe};
}

role_set mapping_roles_of(const recipe *rules, slice name)
{
    spelling spelled = {.written = name};
    column compiled;

    compile(&compiled, rules, &spelled);
    spelling_free(&spelled);
    return compiled.roles;
}

bool mapping_gives(const recipe *rules, slice name, const target_field *wanted)
{
    spelling spelled = {.written = name};
    column compiled;

    compile(&compiled, rules, &spelled);

    role_set roles = wanted->role == ROLE_ID ? ROLES_OF_IDS : ROLE_BIT(wanted->role);
    bool gives = wanted->role != ROLE_COUNT ? (compiled.roles & roles) != 0
                                            : slice_equals(compiled.attribute, wanted->attribute);

    spelling_free(&spelled);
    return gives;
}

bool mapping_entry_matches(const map_entry *entry, slice name)
{
    buffer key = {0};

    if (location_pattern_is(entry))
        return location_pattern_matches(entry, name);
    recipe_write_key(&key, name);

    bool matches = key_matches(entry, buffer_slice(&key));

    buffer_free(&key);
    return matches;
}

const dialect *mapping_recognise(const recipe *rules, slice_list names)
{
    if (recipe_is_for_records(rules))
        return dialect_recognise_records(names);

    arena pool = {0};
    buffer key = {0};
    slice *keys = ARENA_ARRAY(&pool, slice, names.count + rules->map_count);

    for (size_t i = 0; i < names.count + rules->map_count; i++) {
        buffer_clear(&key);
        buffer_append_string(&key, i < names.count ? "" : "map:");
        recipe_write_key(&key, i < names.count ? slice_first(names.items[i], KIB)
                                               : rules->map[i - names.count].target.attribute);
        keys[i] = arena_copy(&pool, buffer_slice(&key));
    }

    const dialect *found =
        dialect_recognise(names, (slice_list){keys, names.count + rules->map_count});

    buffer_free(&key);
    arena_free(&pool);
    /* A supplement's rows are no products, so they have no parents either. */
    return rules->is_supplement && found->introduce != NULL ? &common_dialect : found;
}
