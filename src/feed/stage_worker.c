#include "feed/stage_worker.h"

#include "feed/number.h"
#include "feed/store_rows.h"

#include <inttypes.h>

void tally_merge(tally *into, const tally *from)
{
    findings_merge(&into->found, &from->found);
    evidence_merge(&into->gathered, &from->gathered);
    into->unpublished += from->unpublished;
    into->marks.offers += from->marks.offers;
    into->marks.with_levels += from->marks.with_levels;
    into->marks.with_slash += from->marks.with_slash;
    into->marks.with_bar += from->marks.with_bar;
    into->dropped += from->dropped;
}

void tally_free(tally *counted)
{
    findings_free(&counted->found);
    evidence_free(&counted->gathered);
    *counted = (tally){0};
}

void stage_worker_start(stage_worker *worker, const stage_options *options, const recipe *rules,
                        const rule_list *edits, name_registry *registry)
{
    *worker = (stage_worker){
        .options = options,
        .edits = edits,
        .rows = {registry, .has_no_variants = recipe_is_for_records(rules)},
        .columns.recipe = rules,
        .shaper = {.names = &worker->rows, .columns = &worker->columns},
        .edited = {.shaper = &worker->shaper,
                   .maker = &worker->maker,
                   .source = slice_of(options->source)},
        .batch = snapshot_batch_new(),
    };
}

void stage_worker_free(stage_worker *worker)
{
    chunk_free(&worker->piece);
    rows_free(&worker->rows);
    mapping_free(&worker->columns);
    reshaper_free(&worker->shaper);
    offer_maker_free(&worker->maker);
    editor_free(&worker->edited);
    joiner_free(&worker->joined);
    store_rows_free(worker->by_store);
    snapshot_batch_free(worker->batch);
    buffer_free(&worker->scratch);
    tally_free(&worker->counted);
}

void stage_worker_start_over(stage_worker *worker)
{
    snapshot_batch_free(worker->batch);
    worker->batch = snapshot_batch_new();
    store_rows_free(worker->by_store);
    worker->by_store = NULL;
    tally_free(&worker->counted);
}

void stage_worker_update_columns(stage_worker *worker)
{
    rows_update_names(&worker->rows);
    reshape_update_columns(&worker->shaper);
}

status stage_worker_flush(stage_worker *worker, snapshot_writer *writer, uint64_t sequence,
                          error *err)
{
    if (worker->shaper.result == STATUS_OK)
        return snapshot_writer_append(writer, worker->batch, sequence, err);
    *err = worker->shaper.failure;
    return worker->shaper.result;
}

static void take_reshaped(stage_worker *worker, const record *fields, const provenance *from)
{
    const dialect *family = worker->columns.recipe->dialect;
    reshaper *shaper = &worker->shaper;

    reshape_start(shaper);
    if (family->reshape == NULL && (worker->columns.duties & ~(1U << DUTY_NONE)) == 0 &&
        (worker->columns.traits & TRAIT_LIST) == 0) {
        stage_record(worker, *fields, from);
        return;
    }
    if (family->reshape == NULL)
        reshape_expand(shaper, fields);
    else if (!family->reshape(shaper, fields))
        return;
    stage_record(worker, reshape_record(shaper), from);
}

static void draft_row(stage_worker *worker, const record *fields, const provenance *from)
{
    reshaper *shaper = &worker->shaper;

    reshape_start(shaper);
    for (size_t i = 0; i < fields->count; i++)
        VECTOR_PUSH(&shaper->fields, fields->fields[i]);
    VECTOR_PUSH(&shaper->fields, (record_field){0, row_excerpt(from->written)});
    buffer_clear(&worker->scratch);
    buffer_printf(&worker->scratch, "%016" PRIx64, from->position);

    record drafted = reshape_record(shaper);
    snapshot_digest digest = {buffer_slice(&worker->scratch), .hash = from->place,
                              .product = from->position};

    snapshot_batch_add(worker->batch, &drafted, &digest);
}

/* A record holds only text, in which JSON's 2.450 would be ambiguous and its 1e3 unreadable. */
static void respell_typed_numbers(stage_worker *worker)
{
    row_list *rows = &worker->rows;

    for (size_t i = 0; i < rows->typed_numbers.count; i++) {
        record_field *typed = &rows->fields.items[rows->typed_numbers.items[i]];
        const column *meaning = &worker->columns.columns.items[typed->name];

        if ((meaning->roles & ROLES_OF_NUMBERS) == 0 && !meaning->is_declared_number)
            continue;
        buffer_clear(&worker->scratch);
        number_write_unambiguously(&worker->scratch, typed->value);
        typed->value = arena_copy(&rows->text, buffer_slice(&worker->scratch));
    }
    rows->typed_numbers.count = 0;
}

void stage_worker_take_rows(stage_worker *worker)
{
    stage_worker_update_columns(worker);
    respell_typed_numbers(worker);
    for (size_t i = 0; i < worker->rows.rows.count; i++) {
        const feed_row *taken = &worker->rows.rows.items[i];
        provenance from = {.place = place_make(worker->piece.part->number, taken->line),
                           .position = worker->piece.sequence << POSITION_ROW_BITS | i,
                           .written = taken->text};
        record fields = rows_record(&worker->rows, taken);

        if (taken->kind != FAULT_NONE)
            stage_remark(worker, (remark){taken->kind, ROLE_COUNT, .value = taken->detail}, &from,
                         reshape_role(&worker->shaper, &fields, ROLE_ID));
        if (fault_rejects(taken->kind))
            continue;
        if (worker->columns.recipe->dialect->introduce != NULL)
            draft_row(worker, &fields, &from);
        else
            take_reshaped(worker, &fields, &from);
    }
}

verdict stage_worker_judge_row(offer *out, stage_worker *worker)
{
    stage_worker_update_columns(worker);
    respell_typed_numbers(worker);

    record fields = rows_record(&worker->rows, &worker->rows.rows.items[0]);

    reshape_start(&worker->shaper);
    reshape_expand(&worker->shaper, &fields);
    fields = reshape_record(&worker->shaper);
    return stage_judge(out, worker, &fields, &(provenance){0});
}

void stage_worker_take_drafted(stage_worker *worker, const record *fields, const snapshot *from,
                               uint32_t entry)
{
    record own = {fields->fields, fields->count - 1};

    worker->shaper.entry = entry;
    take_reshaped(worker, &own,
                  &(provenance){.place = snapshot_entries(from)[entry].hash,
                                .written = fields->fields[own.count].value});
}

static provenance provenance_of(const snapshot *from, uint32_t entry)
{
    if (entry >= snapshot_count(from))
        return (provenance){.place = snapshot_entries(from)[entry].hash,
                            .position = UINT64_MAX - UINT32_MAX + entry,
                            .is_stored = true};
    return (provenance){.position = supplement_position(snapshot_id(from, entry)),
                        .is_stored = true};
}

void stage_worker_take_again(stage_worker *worker, const record *fields, const snapshot *from,
                             uint32_t entry)
{
    provenance earlier = provenance_of(from, entry);

    earlier.was_reported = true;
    if (entry >= snapshot_count(from) && snapshot_entries(from)[entry].product == VERDICT_REJECTED)
        stage_spare(worker, fields, earlier.place, VERDICT_REJECTED);
    else
        stage_record(worker, *fields, &earlier);
}

void stage_worker_take_stored(stage_worker *worker, const record *fields, const snapshot *from,
                              uint32_t entry)
{
    provenance earlier = provenance_of(from, entry);

    if (!worker->columns.recipe->is_supplement || !store_rows_scatter(worker, fields, &earlier))
        stage_record(worker, *fields, &earlier);
}
