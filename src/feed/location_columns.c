#include "feed/location_columns.h"

#include "feed/byte_scan.h"
#include "feed/characters.h"

#include <strings.h>

#define PACKED_MARK '\xff'
#define NAME_OF_LOCATION "stock_by_location."

static const pattern_list store_names = NAMES(
    "store", "storecode", "storeid", "storenumber", "storeno", "store.code", "store.id", "location",
    "locationcode", "locationid", "location.code", "location.id", "storename", "locationname");

pair_member location_pair_member(slice location, buffer *scratch)
{
    pair_member found = PAIR_OTHER;

    recipe_write_key(scratch, location);

    slice key = slice_of(buffer_string(scratch));

    if (patterns_match(NULL, store_names, key))
        found = PAIR_STORE;
    else if (patterns_match(NULL, common_dialect.columns[ROLE_STOCK], key) ||
             slice_is(key, "count"))
        found = PAIR_COUNT;
    buffer_clear(scratch);
    return found;
}

bool location_pattern_is(const map_entry *entry)
{
    return entry->target.role == ROLE_STOCK_BY_LOCATION &&
           slice_ends_with(entry->column, SLICE("*"));
}

bool location_pattern_matches(const map_entry *entry, slice name)
{
    size_t length = entry->column.length - 1;

    return name.length > length && strncasecmp(name.data, entry->column.data, length) == 0;
}

static bool is_mapped(const recipe *rules, slice name)
{
    for (size_t i = 0; i < rules->map_count; i++) {
        if (!location_pattern_is(&rules->map[i]) && mapping_entry_matches(&rules->map[i], name))
            return true;
    }
    return false;
}

static bool is_join(const column *meaning, const recipe *rules)
{
    return rules->is_supplement && slice_equals(meaning->attribute, rules->join.attribute);
}

/* Empty unless the entry makes the column a store's. */
static slice location_by(const map_entry *entry, const column *meaning, const recipe *rules,
                         slice name)
{
    if (location_pattern_is(entry) && location_pattern_matches(entry, name) &&
        meaning->roles == 0 && !is_join(meaning, rules) && !is_mapped(rules, name))
        return characters_trim(slice_after(name, entry->column.length - 1));
    if (slice_starts_with(entry->field, SLICE(NAME_OF_LOCATION)) &&
        mapping_entry_matches(entry, name))
        return characters_trim(slice_after(entry->field, strlen(NAME_OF_LOCATION)));
    return (slice){0};
}

void location_column_apply_map(column *out, const recipe *rules, slice name)
{
    for (size_t i = 0; i < rules->map_count; i++) {
        slice location = location_by(&rules->map[i], out, rules, name);

        if (location.length > 0) {
            out->roles = ROLE_BIT(ROLE_STOCK_BY_LOCATION);
            out->location = location;
        }
    }
}

unsigned location_column_rank(const column *meaning, const recipe *rules)
{
    buffer key = {0};
    unsigned position;

    if (!rules->is_supplement || meaning->roles != 0 || is_join(meaning, rules))
        return 0;
    recipe_write_key(&key, meaning->attribute);

    bool names_store = patterns_match(&position, store_names, slice_of(buffer_string(&key)));

    buffer_free(&key);
    return names_store ? position + 1 : 0;
}

bool mapping_gives_locations(const mapping *columns)
{
    for (size_t i = 0; i < columns->columns.count; i++) {
        const column *meaning = &columns->columns.items[i];

        if ((meaning->roles & ROLE_BIT(ROLE_STOCK_BY_LOCATION)) != 0 &&
            meaning->origin != ORIGIN_RULE)
            return true;
    }
    return mapping_is_by_store(columns);
}

slice packed_locations_wrap(slice list, arena *pool)
{
    char *value = ARENA_ARRAY(pool, char, list.length + 2);

    value[0] = PACKED_MARK;
    memcpy(value + 1, list.data, list.length);
    value[list.length + 1] = PACKED_MARK;
    return (slice){value, list.length + 2};
}

bool packed_locations_unwrap(slice *out, slice value)
{
    if (value.length < 2 || value.data[0] != PACKED_MARK)
        return false;
    *out = slice_between(value, 1, value.length - 1);
    return true;
}
