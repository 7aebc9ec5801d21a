#include "algolia/index_name.h"

#include "algolia/attribute.h"

static slice before_marks(slice name)
{
    size_t length = 0;

    while (length < name.length && name.data[length] != '@' && name.data[length] != ':')
        length++;
    return slice_first(name, length);
}

bool index_name_is_ambiguous(slice name)
{
    return name.length > 0 && before_marks(name).length == name.length &&
           memchr(name.data, '_', name.length) != NULL;
}

slice index_name_catalog(slice name, slice_list catalogs)
{
    size_t longest = 0;

    if (!index_name_is_ambiguous(name))
        return before_marks(name);
    for (const slice *each = catalogs.items; each < catalogs.items + catalogs.count; each++) {
        if (slice_starts_with(name, *each) &&
            (name.length == each->length || name.data[each->length] == '_'))
            longest = MAXIMUM(longest, each->length);
    }
    return longest > 0 ? slice_first(name, longest) : name;
}

static bool is_known_field(const reading *within, slice name)
{
    algolia_attribute named;
    error unused;

    return algolia_attribute_read(&named, within, name, &unused) == STATUS_OK &&
           (named.which.id != FIELD_ATTRIBUTE || reading_has_field(within, named.which));
}

static bool reaches_channel(const reading *within, slice name)
{
    const channel *found;
    error unused;

    return reading_find_channel(&found, within, name, &unused) == STATUS_OK;
}

/* The field has to exist, or `main_acme_price_asc` with the channel acme closed would quietly get
 * the public prices, sorted by nothing. Where no reading fits, *out names a channel that the
 * search will refuse. */
static bool read_sorted(index_choice *out, const reading *within, slice middle,
                        const char *direction)
{
    bool is_read = false;

    for (size_t start = middle.length; start-- > 0;) {
        slice channel_name = slice_first(middle, start > 0 ? start - 1 : 0);
        slice field_name = slice_after(middle, start);

        if ((start > 0 && middle.data[start - 1] != '_') || !is_known_field(within, field_name))
            continue;
        out->channel = channel_name;
        out->sort = slice_of(
            arena_printf(&within->desk->pool, "%.*s:%s", SLICE_ARGUMENTS(field_name), direction));
        is_read = true;
        if (reaches_channel(within, channel_name))
            break;
    }
    return is_read;
}

static bool read_customary(index_choice *out, const reading *within, slice rest)
{
    const slice endings[] = {SLICE("_asc"), SLICE("_desc")};

    out->channel = rest;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (slice_ends_with(rest, endings[i]) && !reaches_channel(within, rest))
            return read_sorted(out, within, slice_first(rest, rest.length - endings[i].length),
                               endings[i].data + 1);
    }
    return rest.length > 0;
}

static bool read_marked(index_choice *out, slice rest)
{
    if (slice_ends_with(rest, SLICE(":")))
        return false;
    out->sort = slice_after(rest, 1);
    if (rest.data[0] == ':')
        return true;
    return slice_split(&out->channel, &out->sort, ':') && out->channel.length > 0;
}

status index_name_read(index_choice *out, const reading *within, slice name, error *err)
{
    const char *catalog_name = within->catalog->store->name;
    slice rest = slice_after(name, strlen(catalog_name));

    *out = (index_choice){0};
    if (rest.length == 0 || (rest.data[0] == '_' ? read_customary(out, within, slice_after(rest, 1))
                                                 : read_marked(out, rest)))
        return STATUS_OK;
    return error_set(err, STATUS_NOT_FOUND,
                     "there is no index \"%.*s\"; write CATALOG@CHANNEL:FIELD:asc, where the "
                     "channel and the sort may be left out, as in %s:price:asc",
                     SLICE_ARGUMENTS(slice_excerpt(name)), catalog_name);
}
