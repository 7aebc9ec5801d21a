#include "events/event_tally.h"

#include "base/clock.h"
#include "events/search_ties.h"
#include "text/unicode.h"

enum { EVENTS_PER_LOOK_AT_CLOCK = 4096 };

typedef struct search_outcome {
    bool is_clicked;
    bool is_converted;
} search_outcome;

typedef struct counting {
    event_tally *tally;
    const tally_request *wanted;
    void (*count)(struct counting *self, const event *item);
    size_t seen;
    string_table visits; /* each query with each of its visitors */
    search_ties ties;
    search_outcome *outcomes; /* by the search's number */
    buffer scratch;
} counting;

static tally_row *row_of(event_tally *tally, slice key, slice name)
{
    uint32_t number = string_table_add(&tally->keys, key);

    if (number == tally->rows.count)
        VECTOR_PUSH(&tally->rows, (tally_row){.name = arena_copy(&tally->names, name)});
    return &tally->rows.items[number];
}

/* Zero for a query that nobody searched for. */
static uint32_t row_plus_one(const event_tally *tally, slice query)
{
    uint32_t number;

    return string_table_find(&number, &tally->keys, query) ? number + 1 : 0;
}

static void count_type(tally_row *row, event_type type)
{
    row->counts[type]++;
    row->counts[COUNT_ALL_CLICKS] += type == EVENT_CLICK || type == EVENT_CLICK_OUT;
}

static bool is_search_for_words(const event *item)
{
    return item->type == EVENT_SEARCH && item->query.length > 0;
}

static void count_search(counting *self, const event *item)
{
    if (!is_search_for_words(item) ||
        (self->wanted->subject == TALLY_EMPTY_QUERIES && item->results != 0))
        return;

    tally_row *row = row_of(self->tally, item->query, item->query);
    size_t visits = string_table_count(&self->visits);

    row->counts[COUNT_SEARCHES]++;
    row->counts[COUNT_NO_RESULTS] += item->results == 0;
    if (self->wanted->subject == TALLY_QUERY_OUTCOMES) {
        search_ties_introduce(&self->ties, item, row_plus_one(self->tally, item->query));
    } else if (item->visitor.length > 0) {
        buffer_clear(&self->scratch);
        buffer_append_integer(&self->scratch, row - self->tally->rows.items);
        buffer_append_byte(&self->scratch, ' ');
        buffer_append(&self->scratch, item->visitor);
        row->counts[COUNT_VISITORS] +=
            string_table_add(&self->visits, buffer_slice(&self->scratch)) == visits;
    }
}

static void count_outcome(counting *self, const event *item)
{
    if (item->type == EVENT_VIEW || (item->type == EVENT_SEARCH && !is_search_for_words(item)))
        return;

    search_tie tie = search_ties_follow(&self->ties, item, row_plus_one(self->tally, item->query));

    if (item->type == EVENT_SEARCH || tie.query_plus_one == 0)
        return;

    tally_row *row = &self->tally->rows.items[tie.query_plus_one - 1];
    bool is_purchase = item->type == EVENT_PURCHASE;
    search_outcome *outcome = &self->outcomes[tie.search];
    bool *is_counted = is_purchase ? &outcome->is_converted : &outcome->is_clicked;
    int64_t *searches =
        &row->counts[is_purchase ? COUNT_CONVERTED_SEARCHES : COUNT_CLICKED_SEARCHES];

    count_type(row, item->type);

    /* An event with a query and no search stands for a search of its own, while there are any. */
    if (!*is_counted && *searches < row->counts[COUNT_SEARCHES])
        ++*searches;
    *is_counted = tie.search != 0;
}

static void count_offer(counting *self, const event *item)
{
    slice name = self->wanted->subject == TALLY_CATEGORIES ? item->category : item->source;

    if (item->type == EVENT_SEARCH || name.length == 0)
        return;
    buffer_clear(&self->scratch);
    unicode_fold_case(&self->scratch, name);
    count_type(row_of(self->tally, buffer_slice(&self->scratch), name), item->type);
}

static status visit_event(void *context, const event *item, error *err)
{
    counting *self = context;
    const tally_request *wanted = self->wanted;

    if (++self->seen % EVENTS_PER_LOOK_AT_CLOCK == 0 && wanted->deadline != 0 &&
        clock_microseconds() > wanted->deadline)
        return error_set(err, STATUS_LATE,
                         "the report was stopped at its deadline; ask for a shorter time, or run "
                         "`aisle events report`");
    if (item->is_refund)
        return STATUS_OK;
    if (wanted->channel.length == 0 || slice_equals(item->channel, wanted->channel))
        self->count(self, item);
    return STATUS_OK;
}

static status walk(counting *self, database *store, error *err)
{
    return event_store_walk(store, self->wanted->since, self->wanted->until, visit_event, self,
                            err);
}

status event_tally_count(event_tally *out, database *store, const tally_request *wanted, error *err)
{
    bool is_of_offers = wanted->subject == TALLY_CATEGORIES || wanted->subject == TALLY_MERCHANTS;
    counting self = {out, wanted, .count = is_of_offers ? count_offer : count_search};
    status result;

    if (store == NULL)
        return STATUS_OK;
    if ((result = database_begin_reading(store, err)) == STATUS_OK)
        result = walk(&self, store, err);
    if (result == STATUS_OK && wanted->subject == TALLY_QUERY_OUTCOMES) {
        self.outcomes = NEW_ARRAY(search_outcome, self.ties.search_count + 1);
        self.count = count_outcome;
        result = walk(&self, store, err);
    }
    database_end_reading(store);
    string_table_free(&self.visits);
    search_ties_free(&self.ties);
    free(self.outcomes);
    buffer_free(&self.scratch);
    return result;
}

void event_tally_free(event_tally *self)
{
    free(self->rows.items);
    string_table_free(&self->keys);
    arena_free(&self->names);
}
