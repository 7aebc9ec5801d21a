#include "feed/offer_set.h"

#include "feed/location_columns.h"
#include "feed/offer_maker.h"
#include "model/offer_bytes.h"

#include <stdatomic.h>

struct offer_set {
    atomic_size_t holders;
    snapshot *file;
    recipe rules;
    arena pool;
    mapping columns;
    bool gives_locations;
    slice_vector locations_from;
};

struct offer_reader {
    snapshot_reader *records;
    offer_maker maker;
    arena lists;
    location_builder patched_locations;
};

static void note_locations(offer_set *set, slice_list names)
{
    const slice prefix = SLICE(NAME_OF_LOCATIONS_FROM);

    set->gives_locations = mapping_gives_locations(&set->columns);
    for (size_t i = 0; i < names.count; i++) {
        if (slice_starts_with(names.items[i], prefix))
            VECTOR_PUSH(&set->locations_from, slice_after(names.items[i], prefix.length));
    }
}

status offer_set_open(offer_set **out, const char *snapshot_path, error *err)
{
    offer_set *set = NEW(offer_set);
    status result;

    *out = NULL;
    set->holders = 1;
    set->columns.recipe = &set->rules;
    if ((result = snapshot_open(&set->file, snapshot_path, err)) != STATUS_OK)
        goto done;

    const snapshot_labels *labels = snapshot_labels_of(set->file);

    if ((result = recipe_parse(&set->rules, labels->recipe, &set->pool, err)) != STATUS_OK) {
        error_prefix(err, "%s: ", snapshot_path);
        goto done;
    }
    for (size_t i = 0; i < labels->names.count; i++)
        mapping_add(&set->columns, labels->names.items[i]);
    note_locations(set, labels->names);
    *out = offer_set_retain(set);
done:
    offer_set_release(set);
    return result;
}

offer_set *offer_set_retain(offer_set *set)
{
    set->holders++;
    return set;
}

void offer_set_release(offer_set *set)
{
    if (set == NULL || --set->holders > 0)
        return;
    mapping_free(&set->columns);
    free(set->locations_from.items);
    arena_free(&set->pool);
    snapshot_close(set->file);
    free(set);
}

const snapshot *offer_set_snapshot(const offer_set *set)
{
    return set->file;
}

const mapping *offer_set_mapping(const offer_set *set)
{
    return &set->columns;
}

const field_schema *offer_set_schema(const offer_set *set)
{
    return &set->rules.declared.schema;
}

bool offer_set_is_supplement(const offer_set *set)
{
    return set->rules.is_supplement;
}

bool offer_set_gives_locations(const offer_set *set)
{
    return set->gives_locations;
}

bool offer_set_has_locations_from(const offer_set *set, slice supplement)
{
    return slice_list_has((slice_list){set->locations_from.items, set->locations_from.count},
                          supplement);
}

offer_reader *offer_reader_new(void)
{
    offer_reader *reader = NEW(offer_reader);

    reader->records = snapshot_reader_new();
    return reader;
}

void offer_reader_free(offer_reader *reader)
{
    if (reader == NULL)
        return;
    snapshot_reader_free(reader->records);
    offer_maker_free(&reader->maker);
    arena_free(&reader->lists);
    location_builder_free(&reader->patched_locations);
    free(reader);
}

status offer_read(offer *out, offer_reader *reader, const offer_set *set, uint32_t entry,
                  error *err)
{
    slice source = snapshot_labels_of(set->file)->source;
    record fields;
    status result = snapshot_read(&fields, reader->records, set->file, entry, err);

    if (result != STATUS_OK)
        return result;
    if (offer_make(out, &reader->maker, &set->columns, &fields) != VERDICT_OFFER)
        return error_set(err, STATUS_CORRUPT,
                         "a stored record of %.*s no longer makes an offer; import it again",
                         SLICE_ARGUMENTS(source));
    out->source = source;
    return STATUS_OK;
}

status offer_read_packed(offer *out, offer_reader *reader, slice bytes, error *err)
{
    arena_reset(&reader->lists);
    if (!offer_unpack(out, bytes, &reader->lists))
        return error_set(err, STATUS_CORRUPT, "a stored live change is damaged");
    return STATUS_OK;
}

void offer_reader_conform(offer *item, offer_reader *reader, const recipe *rules)
{
    if (rules->declared.count > 0)
        offer_conform(item, &reader->maker, rules);
}

snapshot_reader *offer_reader_records(offer_reader *reader)
{
    return reader->records;
}

location_builder *offer_reader_locations(offer_reader *reader)
{
    return &reader->patched_locations;
}
