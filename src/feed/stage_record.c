/* The last step for every record, wherever it was read. */
#include "feed/location_columns.h"
#include "feed/store_rows.h"
#include "feed/typed_value.h"
#include "model/shelf.h"

void stage_remark(stage_worker *worker, remark said, const provenance *from, slice id)
{
    findings_add(&worker->counted.found,
                 (finding){.said = said, .place = from->place, .id = id, .row = from->written});
}

/* A spare record's entry has its place for a hash, and its verdict for a product. */
void stage_spare(stage_worker *worker, const record *fields, feed_place place, verdict outcome)
{
    snapshot_batch_add(worker->batch, fields,
                       &(snapshot_digest){.hash = place, .product = outcome});
}

static void count_marks(category_marks *seen, slice path)
{
    seen->offers++;
    if (memchr(path.data, '>', path.length) != NULL) {
        seen->with_levels++;
        return;
    }
    seen->with_slash += memchr(path.data, '/', path.length) != NULL;
    seen->with_bar += memchr(path.data, '|', path.length) != NULL;
}

static void store_offer(stage_worker *worker, offer *item, const record *fields, feed_place place)
{
    item->source = worker->edited.source;

    snapshot_digest digest = {
        .id = item->id,
        .hash = offer_hash(item, &worker->scratch),
        .product = product_key_of(item, worker->options->grouping, &worker->scratch).high,
        .shelf = offer_shelf(item),
        .place = (uint64_t)item->currency << PLACE_BITS | place,
    };

    snapshot_batch_add(worker->batch, fields, &digest);
    evidence_add(&worker->counted.gathered, &worker->maker, item, place);
    if (item->categories.count > 0)
        count_marks(&worker->counted.marks, item->categories.items[0]);
}

static void store_supplement_row(stage_worker *worker, offer *item, const record *fields,
                                 const provenance *from)
{
    buffer_clear(&worker->scratch);
    if (!supplement_write_key(&worker->scratch, &worker->edited, item)) {
        stage_remark(worker, (remark){FAULT_NO_JOIN, .about = ROLE_COUNT}, from, item->id);
        stage_spare(worker, fields, from->place, VERDICT_REJECTED);
        return;
    }
    if (store_rows_gather(worker, item, fields, from)) {
        item->currency = CURRENCY_NONE; /* only stored rows are counted */
    } else {
        supplement_write_position(&worker->scratch, from->position);

        slice id = arena_copy(&worker->shaper.text, buffer_slice(&worker->scratch));
        /* Unlike an offer, a row differs by which fields it gives at all. */
        uint64_t hash = offer_hash(item, &worker->scratch) + 2 * (uint64_t)worker->maker.present +
                        worker->maker.is_unpublished;

        snapshot_batch_add(worker->batch, fields,
                           &(snapshot_digest){id, hash, .product = slice_hash(id)});
    }
    evidence_add(&worker->counted.gathered, &worker->maker, item, from->place);
}

/* The record that was just made, with one field for its stores if it had many: a hit then need not
 * read them. */
static record pack_locations(stage_worker *worker, const offer *item, record fields)
{
    enum { FEW_LOCATIONS = 8 };
    const role_set of_locations = ROLE_BIT(ROLE_STOCK_BY_LOCATION);
    reshaper *shaper = &worker->shaper;

    if (worker->maker.locations.added.count <= FEW_LOCATIONS ||
        (worker->maker.clues.ambiguous & of_locations) != 0)
        return fields;

    record_field *kept = ARENA_ARRAY(&shaper->text, record_field, fields.count);
    size_t count = 0;

    for (size_t i = 0; i < fields.count; i++) {
        const column *meaning = reshape_column(shaper, &fields.fields[i]);

        if ((meaning->roles & of_locations) == 0)
            kept[count++] = fields.fields[i];
        else if (meaning->roles != of_locations || meaning->origin == ORIGIN_RULE)
            return fields;
    }
    if (count == fields.count)
        return fields;
    kept[count++] = (record_field){
        reshape_number(shaper, SLICE(NAME_OF_DERIVED), slice_of(role_name(ROLE_STOCK_BY_LOCATION))),
        packed_locations_wrap(item->locations, &shaper->text)};
    return (record){kept, count};
}

/* Leaves the record with the shaper. False if a rule drops it. */
static bool edit(stage_worker *worker, const record *fields)
{
    editor_start(&worker->edited, fields);
    for (size_t i = 0; i < worker->options->supplement_count; i++)
        supplement_join(&worker->joined, &worker->edited, worker->options->supplements[i]);
    return rules_apply(worker->edits, &worker->edited);
}

static bool has_grown_too_large(const record *fields)
{
    size_t bytes = 0;

    for (size_t i = 0; i < fields->count; i++)
        bytes += fields->fields[i].value.length;
    return fields->count > RECORD_MAX_FIELDS || bytes > RECORD_MAX_BYTES;
}

verdict stage_judge(offer *item, stage_worker *worker, record *fields, const provenance *from)
{
    bool is_kept = true;

    if (from->is_stored || worker->edits->count > 0 || worker->options->supplement_count > 0) {
        is_kept = edit(worker, fields);
        *fields = reshape_record(&worker->shaper);
    }

    verdict outcome = offer_make(item, &worker->maker, &worker->columns, fields);

    if (!is_kept)
        return VERDICT_DROPPED;
    if (outcome != VERDICT_OFFER || worker->shaper.fields.count == 0 ||
        !has_grown_too_large(fields))
        return outcome;
    VECTOR_PUSH(&worker->maker.remarks, (remark){FAULT_TOO_MANY_VALUES, .about = ROLE_COUNT});
    return VERDICT_REJECTED;
}

/* A record needs only an id, so a row of totals would pass for one, and double every sum. */
static bool is_footer(const offer *item, const record *fields)
{
    bool has_sum = false;

    if (fields->count == 1)
        return slice_starts_with(item->id, SLICE("```"));
    if (ascii_is_digit(item->id.data[item->id.length - 1]) ||
        !characters_are_one_of(item->id,
                               NAMES("total", "total:", "totals", "subtotal", "grand total", "sum",
                                     "summe", "gesamt", "totale", "totaal")))
        return false;
    for (const record_field *next = fields->fields; next < fields->fields + fields->count; next++) {
        written_money money;

        if (typed_money_read(&money, next->value, NOTATION_UNKNOWN))
            has_sum = true;
        else if (!slice_equals(next->value, item->id) &&
                 currency_parse(next->value) == CURRENCY_NONE)
            return false;
    }
    return has_sum;
}

void stage_record(stage_worker *worker, record fields, const provenance *from)
{
    const offer_maker *maker = &worker->maker;
    offer item;
    verdict outcome = stage_judge(&item, worker, &fields, from);

    if (outcome == VERDICT_OFFER && recipe_is_for_records(worker->columns.recipe) &&
        item.id.length > 0 && is_footer(&item, &fields)) {
        VECTOR_PUSH(&worker->maker.remarks, (remark){FAULT_FOOTER, ROLE_ID, .value = item.id});
        outcome = VERDICT_REJECTED;
    }
    worker->counted.unpublished += outcome == VERDICT_UNPUBLISHED;
    worker->counted.dropped += outcome == VERDICT_DROPPED;
    if (outcome == VERDICT_REJECTED)
        stage_remark(worker, maker->remarks.items[maker->remarks.count - 1], from, item.id);
    if (outcome == VERDICT_DROPPED) {
        /* Whether it is dropped may turn on how its numbers are read. */
        item.currency = CURRENCY_NONE;
        evidence_add(&worker->counted.gathered, maker, &item, from->place);
    }
    if (outcome != VERDICT_OFFER) {
        if (worker->shaper.fields.count > 0) {
            editor_start(&worker->edited, &fields);
            fields = reshape_record(&worker->shaper);
        }
        stage_spare(worker, &fields, from->place, outcome);
        return;
    }
    for (size_t i = 0; !from->was_reported && i < maker->remarks.count; i++)
        stage_remark(worker, maker->remarks.items[i], from, item.id);
    fields = pack_locations(worker, &item, fields);
    if (worker->columns.recipe->is_supplement)
        store_supplement_row(worker, &item, &fields, from);
    else
        store_offer(worker, &item, &fields, from->place);
}
