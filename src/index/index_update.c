#include "feed/changed_keys.h"
#include "feed/stored_locations.h"
#include "index/append.h"
#include "index/generation_edit.h"
#include "index/popularity_patch.h"
#include "index/popularity_revisions.h"
#include "index/rebuild_choice.h"
#include "index/segment_patch.h"

typedef struct update_job {
    const index_update *update;
    const stored_offers *offers;
    product_grouping grouping;
    generation index;
    uint64_t **wanted; /* for each layer, the entries to append; NULL for none */
    size_t in_order;   /* of those, as for index_append */
} update_job;

static uint64_t *wanted_of(update_job *job, size_t layer)
{
    if (job->wanted[layer] == NULL)
        job->wanted[layer] =
            NEW_ARRAY(uint64_t, bitset_words(snapshot_count(stored_layer(job->offers, layer))));
    return job->wanted[layer];
}

/* Whether the base has the source as it is now, apart from the changed keys. */
static bool is_indexed(const update_job *job, slice source)
{
    const manifest *before = job->update->base_release;
    const manifest *after = &job->offers->release;

    return job->update->base != NULL && manifest_source_equals(before, after, source) &&
           (after->change_files.count == 0 ||
            stored_locations_floor(job->offers, before, source) ==
                stored_locations_floor(job->offers, after, source));
}

static stored_place find_stored(const update_job *job, located_offer found)
{
    const segment *offers = job->index.parts[found.part].segment;
    stored_place place;

    stored_offers_find(&place, job->offers, 0, segment_source(offers, found.number),
                       segment_id(offers, found.number));
    return place;
}

static bool is_stored_so(const update_job *job, located_offer found, const stored_place *place)
{
    return stored_locations_hash(job->offers, place) ==
           segment_offer_hash(job->index.parts[found.part].segment, found.number);
}

/* The offer stays where it is if it is still stored so. */
static bool revise_offer(update_job *job, located_offer found, const stored_place *place)
{
    segment **offers = &job->index.parts[found.part].segment;

    if (!place->exists || !is_stored_so(job, found, place)) {
        generation_delete(&job->index, found);
        return false;
    }
    if (job->wanted[place->layer] != NULL)
        bitset_remove(job->wanted[place->layer], place->entry);
    if (place->patch.fields != 0 || (*offers)->patched_fields != 0)
        segment_repatch(offers, found.number, &place->patch);
    return true;
}

static void want_new_sources(update_job *job)
{
    const manifest *release = &job->offers->release;

    for (size_t i = 0; i < release->sources.count; i++) {
        if (!is_indexed(job, release->sources.items[i].name))
            bitset_fill(wanted_of(job, i), snapshot_count(stored_layer(job->offers, i)));
    }
}

static void want_puts_of(update_job *job, slice source)
{
    const stored_offers *offers = job->offers;
    buffer prefix = {0};
    changed_keys keys;

    change_key_write(&prefix, source, SLICE(""));
    changed_keys_open(&keys, offers, 0, offers->release.change_files.count, buffer_slice(&prefix));
    for (changed_key changed; changed_keys_next(&changed, &keys);) {
        slice id = slice_after(changed.key, prefix.length);
        stored_place place;
        size_t layer;
        uint32_t entry;

        stored_offers_place(&place, offers, source, id, &changed.state, SLICE(""));
        if (manifest_find(&layer, &offers->release, source) &&
            snapshot_find(&entry, stored_layer(offers, layer), id))
            bitset_remove(wanted_of(job, layer), entry);
        if (place.exists)
            bitset_add(wanted_of(job, place.layer), place.entry);
    }
    changed_keys_close(&keys);
    buffer_free(&prefix);
}

static void want_puts_of_new_sources(update_job *job)
{
    string_table sources = {0};

    changed_sources_list(&sources, job->offers);
    for (size_t i = 0; i < string_table_count(&sources); i++) {
        if (!is_indexed(job, string_table_get(&sources, i)))
            want_puts_of(job, string_table_get(&sources, i));
    }
    string_table_free(&sources);
}

/* By rank, which is also the order of the snapshots' entries. Offers whose popularity may be all
 * that has changed are left for later. */
static void revise_part(changed_offers *later, update_job *job, uint32_t part)
{
    const segment *offers = job->update->base->parts[part].segment;
    const uint16_t *sources = offers->builtins[FIELD_SOURCE].dense;
    bool may_be_revised = popularity_may_be_revised(job->update, offers);
    bool is_new = false;

    for (size_t rank = 0, known = 0; rank < offers->count; rank++) {
        located_offer found = {part, offers->by_rank[rank]};

        if (sources[found.number] != known) {
            known = sources[found.number];
            is_new = !is_indexed(job, segment_source(offers, found.number));
        }
        if (!is_new || !part_is_live(&job->index.parts[part], found.number))
            continue;

        stored_place place = find_stored(job, found);

        if (may_be_revised && place.exists && !is_stored_so(job, found, &place))
            VECTOR_PUSH(later, (changed_offer){found, (uint32_t)place.layer, place.entry});
        else
            revise_offer(job, found, &place);
    }
}

static status revise_new_sources(update_job *job, error *err)
{
    changed_offers later = {0};

    for (uint32_t part = 0; part < job->index.count; part++)
        revise_part(&later, job, part);

    status result = popularity_revise(&job->index, &later, job->offers, &job->grouping, err);

    for (size_t i = 0; i < later.count; i++) {
        stored_place place = find_stored(job, later.items[i].indexed);

        revise_offer(job, later.items[i].indexed, &place);
    }
    free(later.items);
    return result;
}

static void want_again(update_job *job, located_offer deleted)
{
    stored_place place = find_stored(job, deleted);

    if (place.exists)
        bitset_add(wanted_of(job, place.layer), place.entry);
}

static status revise_changed(update_job *job, error *err)
{
    VECTOR(product_key) products = {0};
    located_offers taken = {0};
    offer_reader *reader = offer_reader_new();
    buffer scratch = {0};
    status result = STATUS_OK;
    located_offer found = {0};

    for (size_t i = 0; result == STATUS_OK && i < job->update->changed.count; i++) {
        stored_place place;
        slice source;
        slice id;
        offer item;

        change_key_read(&source, &id, job->update->changed.items[i]);
        stored_offers_find(&place, job->offers, 0, source, id);
        if ((generation_locate(&found, &job->index, source, id) &&
             revise_offer(job, found, &place)) ||
            !place.exists)
            continue;
        bitset_add(wanted_of(job, place.layer), place.entry);
        if ((result = stored_layer_read(&item, reader, job->offers, place.layer, place.entry,
                                        err)) == STATUS_OK)
            VECTOR_PUSH(&products, product_key_of(&item, &job->grouping, &scratch));
    }
    for (size_t i = 0; i < products.count; i++)
        generation_take_product(&taken, &job->index, products.items[i]);
    for (size_t i = 0; i < taken.count; i++)
        want_again(job, taken.items[i]);
    offer_reader_free(reader);
    buffer_free(&scratch);
    free(products.items);
    free(taken.items);
    return result;
}

static void want_rebuilt_parts(update_job *job)
{
    bool *is_rebuilt =
        job->update->tidies ? rebuild_choose_for_tidying(&job->index) : rebuild_choose(&job->index);

    for (uint32_t number = 0; is_rebuilt != NULL && number < job->index.count; number++) {
        const generation_part *part = &job->index.parts[number];

        job->in_order += is_rebuilt[number] ? part->live_count - rebuild_count_displaced(part) : 0;
        for (size_t rank = 0; is_rebuilt[number] && rank < part->segment->count; rank++) {
            located_offer found = {number, part->segment->by_rank[rank]};

            if (!part_is_live(part, found.number))
                continue;
            want_again(job, found);
            generation_delete(&job->index, found);
        }
    }
    generation_drop_empty_parts(&job->index);
    free(is_rebuilt);
}

static status revise_base(update_job *job, error *err)
{
    generation_copy(&job->index, job->update->base);

    status result = revise_new_sources(job, err);

    if (result == STATUS_OK)
        result = revise_changed(job, err);
    want_rebuilt_parts(job);
    return result;
}

static void patch_new_parts(update_job *job, size_t first)
{
    for (uint32_t part = (uint32_t)first;
         job->offers->release.change_files.count > 0 && part < job->index.count; part++) {
        segment **offers = &job->index.parts[part].segment;

        for (size_t rank = 0; rank < (*offers)->count; rank++) {
            located_offer found = {part, (*offers)->by_rank[rank]};
            stored_place place = find_stored(job, found);

            segment_patch(offers, found.number, &place.patch);
        }
    }
}

static status build(update_job *job, const char *path, error *err)
{
    status result =
        product_grouping_parse(&job->grouping, slice_of(job->offers->release.products_by), err);

    want_new_sources(job);
    want_puts_of_new_sources(job);
    if (result != STATUS_OK ||
        (job->update->base != NULL && (result = revise_base(job, err)) != STATUS_OK))
        return result;

    size_t kept = job->index.count;

    if ((result = index_append(&job->index, job->update, &job->grouping, job->wanted, job->in_order,
                               err)) != STATUS_OK)
        return result;
    patch_new_parts(job, kept);
    return generation_write(path, &job->index, err);
}

status index_update_run(file_name *out, string_table *files, const index_update *update, error *err)
{
    size_t layer_count = stored_layer_count(update->offers);
    update_job job = {update, update->offers, .wanted = NEW_ARRAY(uint64_t *, layer_count)};

    *out = file_name_random(GENERATION_ENDING);
    string_table_add(files, slice_of(out->text));

    char *path = string_format("%s/%s", update->folder, out->text);
    status result = build(&job, path, err);

    for (size_t i = 0; i < job.index.count; i++)
        string_table_add(files, slice_of(job.index.parts[i].name.text));
    for (size_t i = 0; i < layer_count; i++)
        free(job.wanted[i]);
    generation_close(&job.index);
    free(job.wanted);
    free(path);
    return result;
}
