#include "events/popularity_tally.h"

#include "base/quantity.h"
#include "events/banned_words.h"
#include "events/event_settings.h"
#include "events/event_store.h"
#include "store/change_state.h"

#include <math.h>

/* An older event would count for less than 1/4,096 of its weight. */
enum { HALF_LIVES_READ = 12 };
enum { SCORE_STEPS_PER_UNIT = 100, MOST_QUERIES = 10000, LONGEST_QUERY = 100 };

typedef struct running_sum {
    double score;
    int64_t visitors;
} running_sum;

typedef struct counting {
    popularity_tally *out;
    const tally_options *options;
    int64_t half_life;
    bool wants_trusted;
    double weights[EVENT_TYPE_COUNT];
    VECTOR(running_sum) sums[SCORE_LIST_COUNT]; /* beside the texts */
    string_table deeds;                         /* a hash of who did what to which */
    VECTOR(double) deed_worths;                 /* beside those: of the latest time */
    buffer scratch;
} counting;

/* Returns what the visitor's earlier deed of the same kind has added, which this one replaces. */
static double replace_deed(running_sum *sum, counting *self, const event *item, uint32_t subject,
                           double worth)
{
    const uint64_t parts[] = {item->type, subject, slice_hash(item->visitor)};
    uint64_t hash = slice_hash((slice){(const char *)parts, sizeof parts});
    uint32_t number = string_table_add(&self->deeds, (slice){(const char *)&hash, sizeof hash});

    if (number == self->deed_worths.count) {
        VECTOR_PUSH(&self->deed_worths, 0);
        sum->visitors++;
    }

    double earlier = self->deed_worths.items[number];

    self->deed_worths.items[number] = worth;
    return earlier;
}

static void add_event(counting *self, score_list_kind kind, slice text, const event *item)
{
    uint32_t subject = string_table_add(&self->out->lists[kind].texts, text);
    double worth = self->weights[item->type] *
                   exp2((double)(item->time - self->options->at) / (double)self->half_life);

    if (subject == self->sums[kind].count)
        VECTOR_PUSH(&self->sums[kind], (running_sum){0});

    running_sum *sum = &self->sums[kind].items[subject];

    if (item->visitor.length > 0)
        worth -= replace_deed(sum, self, item, subject, worth);
    sum->score += worth;
}

/* Without a visitor, there is no telling how many people typed it. */
static bool may_be_suggested(const event *search)
{
    return search->visitor.length > 0 && search->results != 0 && search->query.length > 0 &&
           search->query.length <= LONGEST_QUERY;
}

static status count_event(void *context, const event *item, error *err)
{
    counting *self = context;

    if (self->options->cancelled != NULL && *self->options->cancelled)
        return error_set(err, STATUS_UNAVAILABLE, "the server is stopping");
    if (self->weights[item->type] == 0 || item->is_refund ||
        (self->wants_trusted && !item->is_trusted))
        return STATUS_OK;
    if (item->type == EVENT_SEARCH) {
        if (may_be_suggested(item))
            add_event(self, SCORED_QUERIES, item->query, item);
    } else if (item->offer_id.length > 0) {
        buffer_clear(&self->scratch);
        change_key_write(&self->scratch, item->source, item->offer_id);
        add_event(self, SCORED_OFFERS, buffer_slice(&self->scratch), item);
    }
    return STATUS_OK;
}

static void read_settings(counting *self)
{
    json_object *settings = self->options->settings;
    bool is_read = duration_parse(&self->half_life, json_slice(json_member(settings, "half_life")));

    ASSERT(is_read);
    self->wants_trusted = json_object_get_boolean(json_member(settings, "trusted_only"));
    for (event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        self->weights[type] = json_object_get_double(
            json_member(json_member(settings, "weights"), event_type_name(type)));
    self->weights[EVENT_SEARCH] = json_object_get_boolean(json_member(settings, "suggest_queries"));
}

static void drop_unfit_queries(counting *self)
{
    json_object *settings = self->options->settings;
    int64_t least_visitors = json_member_integer(settings, "min_visitors");
    const string_table *texts = &self->out->lists[SCORED_QUERIES].texts;
    banned_words banned = {0};

    banned_words_add(&banned, json_member(settings, "never_suggest"));
    for (size_t i = 0; i < self->sums[SCORED_QUERIES].count; i++) {
        running_sum *sum = &self->sums[SCORED_QUERIES].items[i];

        if (sum->visitors < least_visitors ||
            banned_words_are_in(&banned, string_table_get(texts, i)))
            sum->score = 0;
    }
    banned_words_free(&banned);
}

typedef struct ranked_text {
    amount score;
    uint32_t place; /* in the order of the texts */
    uint32_t number;
} ranked_text;

static int compare_scores(const void *left_item, const void *right_item)
{
    const ranked_text *left = left_item;
    const ranked_text *right = right_item;

    return left->score != right->score ? COMPARE(right->score, left->score)
                                       : COMPARE(left->place, right->place);
}

static void rank_list(tallied_list *list, const running_sum *sums, size_t count, size_t most)
{
    uint32_t *by_text = string_table_order(&list->texts);
    VECTOR(ranked_text) ranked = {0};

    for (uint32_t place = 0; place < count; place++) {
        amount score = llround(sums[by_text[place]].score * SCORE_STEPS_PER_UNIT) *
                       (AMOUNT_UNIT / SCORE_STEPS_PER_UNIT);

        if (score > 0)
            VECTOR_PUSH(&ranked, (ranked_text){score, place, by_text[place]});
    }
    memory_sort(ranked.items, ranked.count, sizeof(ranked_text), compare_scores);
    list->count = MINIMUM(ranked.count, most);
    list->order = NEW_ARRAY(uint32_t, list->count);
    list->scores = NEW_ARRAY(amount, list->count);
    for (size_t i = 0; i < list->count; i++) {
        list->order[i] = ranked.items[i].number;
        list->scores[i] = ranked.items[i].score;
    }
    free(ranked.items);
    free(by_text);
}

static uint64_t digest_of(const popularity_tally *self)
{
    uint64_t digest = 0;

    for (size_t kind = 0; kind < SCORE_LIST_COUNT; kind++) {
        const tallied_list *list = &self->lists[kind];

        for (size_t i = 0; i < list->count; i++) {
            const uint64_t parts[] = {digest, kind, (uint64_t)list->scores[i],
                                      slice_hash(string_table_get(&list->texts, list->order[i]))};

            digest = slice_hash((slice){(const char *)parts, sizeof parts});
        }
    }
    return digest;
}

static status count_events(counting *self, catalog *target, error *err)
{
    int64_t at = self->options->at;
    database *store = NULL;
    event_settings kept;
    status result = event_settings_read(&kept, target, err);

    if (result == STATUS_OK &&
        (result = event_store_open(&store, target->folder, CATALOG_EXISTING, err)) == STATUS_OK)
        result = event_store_walk(store,
                                  MAXIMUM(at - HALF_LIVES_READ * self->half_life,
                                          event_settings_oldest(&kept, clock_now())),
                                  at + 1, count_event, self, err);
    database_close(store);
    return result;
}

status popularity_tally_events(popularity_tally *out, catalog *target, const tally_options *options,
                               error *err)
{
    counting self = {.out = out, .options = options};

    *out = (popularity_tally){0};
    read_settings(&self);

    status result = count_events(&self, target, err);

    string_table_free(&self.deeds);
    free(self.deed_worths.items);
    if (result == STATUS_OK) {
        drop_unfit_queries(&self);
        for (size_t i = 0; i < SCORE_LIST_COUNT; i++)
            rank_list(&out->lists[i], self.sums[i].items, self.sums[i].count,
                      i == SCORED_QUERIES ? MOST_QUERIES : SIZE_MAX);
        out->digest = digest_of(out);
    }
    for (size_t i = 0; i < SCORE_LIST_COUNT; i++)
        free(self.sums[i].items);
    buffer_free(&self.scratch);
    return result;
}

status popularity_tally_write(const char *path, const popularity_tally *self, error *err)
{
    score_source lists[SCORE_LIST_COUNT];

    for (size_t i = 0; i < SCORE_LIST_COUNT; i++) {
        const tallied_list *list = &self->lists[i];

        lists[i] = (score_source){
            {list->count, string_table_getter, &list->texts, list->order, i == SCORED_OFFERS},
            list->scores};
    }
    return popularity_scores_write(path, lists, err);
}

void popularity_tally_free(popularity_tally *self)
{
    for (size_t i = 0; i < SCORE_LIST_COUNT; i++) {
        string_table_free(&self->lists[i].texts);
        free(self->lists[i].order);
        free(self->lists[i].scores);
    }
}
