/* One thread's share of staging: records go in; a batch for the snapshot and a tally come out. */
#ifndef AISLE_FEED_STAGE_WORKER_H
#define AISLE_FEED_STAGE_WORKER_H

#include "feed/evidence.h"
#include "feed/stage.h"
#include "feed/supplement.h"
#include "store/snapshot_writer.h"

/* How many offers have a category, and what stands in the first. */
typedef struct category_marks {
    uint64_t offers;
    uint64_t with_levels;
    uint64_t with_slash;
    uint64_t with_bar;
} category_marks;

/* Starts as {0}. */
typedef struct tally {
    category_marks marks;
    findings found;
    evidence gathered;
    uint64_t unpublished;
    uint64_t dropped;
} tally;

void tally_merge(tally *into, const tally *from);
void tally_free(tally *counted);

enum { POSITION_ROW_BITS = 24 /* a chunk has fewer rows than this counts */ };

/* Where a record came from. */
typedef struct provenance {
    feed_place place;
    uint64_t position; /* rises through the feed */
    slice written;
    bool is_stored;    /* so it may hold what rules and supplements did */
    bool was_reported; /* its warnings */
} provenance;

/* Never moves once it is started. */
typedef struct stage_worker {
    const stage_options *options;
    const rule_list *edits;
    chunk piece;
    row_list rows;
    mapping columns;
    reshaper shaper; /* has the first failure of any function below */
    offer_maker maker;
    editor edited;
    joiner joined;
    struct store_rows *by_store; /* NULL until it has gathered some */
    snapshot_batch *batch;
    buffer scratch;
    tally counted;
} stage_worker;

/* Borrows all its arguments. */
void stage_worker_start(stage_worker *worker, const stage_options *options, const recipe *rules,
                        const rule_list *edits, name_registry *registry);
void stage_worker_free(stage_worker *worker);

/* stage_record.c: applies the supplements and the rules, makes the offer and adds the record. */
void stage_record(stage_worker *worker, record fields, const provenance *from);
verdict stage_judge(offer *item, stage_worker *worker, record *fields, const provenance *from);
void stage_spare(stage_worker *worker, const record *fields, feed_place place, verdict outcome);
void stage_remark(stage_worker *worker, remark said, const provenance *from, slice id);

/* Compiles the names that are new to the worker. */
void stage_worker_update_columns(stage_worker *worker);

/* Adds the rows that were parsed from worker->piece to the batch. Where rows refer to each other,
 * they are added as they are, to a draft: in feed order, with the place for a hash, and with the
 * row as written for a last field. */
void stage_worker_take_rows(stage_worker *worker);

/* Makes the offer of the only row, in a dialect that reshapes none, and adds nothing. */
verdict stage_worker_judge_row(offer *out, stage_worker *worker);

/* Each of these adds a record of an earlier snapshot. */
typedef void (*record_taker)(stage_worker *worker, const record *fields, const snapshot *from,
                             uint32_t entry);

/* From a draft, once worker->shaper has the relatives. */
void stage_worker_take_drafted(stage_worker *worker, const record *fields, const snapshot *from,
                               uint32_t entry);

/* From this staging's first try, whose warnings and rejections stand. */
void stage_worker_take_again(stage_worker *worker, const record *fields, const snapshot *from,
                             uint32_t entry);

/* From an earlier staging. */
void stage_worker_take_stored(stage_worker *worker, const record *fields, const snapshot *from,
                              uint32_t entry);

/* Writes the batch, unless a record has failed. */
status stage_worker_flush(stage_worker *worker, snapshot_writer *writer, uint64_t sequence,
                          error *err);

/* Empties the batch and the tally, to take the same rows again. */
void stage_worker_start_over(stage_worker *worker);

/* What a snapshot_digest's `place` holds, so that a replaced offer can be taken off the counts. */
static inline feed_place digest_place(uint64_t packed)
{
    return packed & (((uint64_t)1 << PLACE_BITS) - 1);
}

static inline currency digest_currency(uint64_t packed)
{
    return (currency)(packed >> PLACE_BITS);
}

#endif
