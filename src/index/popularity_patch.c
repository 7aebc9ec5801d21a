#include "index/popularity_patch.h"

#include "base/shared_block.h"
#include "index/made_column.h"
#include "index/segment_patch.h"
#include "model/popularity.h"
#include "query/text_query.h"
#include "store/change_state.h"

#include <pthread.h>

enum { KEYS_AT_ONCE = 32 };

/* A view is made by one thread, and the rest is made by whichever first needs it. */
struct popularity_patch {
    atomic_size_t holders;
    const popularity_revision *revisions; /* either of these may be NULL */
    popularity_scores *scores;

    pthread_mutex_t making;
    atomic_bool is_looked_up; /* the next two are set */
    amount *offer_scores;     /* NULL if no offer here has one */
    float *shares;            /* NULL if they are the segment's own */
    _Atomic(made_column *) own_column;
    _Atomic(made_column *) scored_column;
};

popularity_patch *popularity_patch_retain(popularity_patch *self)
{
    if (self != NULL)
        self->holders++;
    return self;
}

void popularity_patch_release(popularity_patch *self)
{
    if (self == NULL || --self->holders > 0)
        return;
    shared_release(self->revisions);
    popularity_scores_release(self->scores);
    pthread_mutex_destroy(&self->making);
    made_column_free(self->own_column);
    made_column_free(self->scored_column);
    free(self->offer_scores);
    free(self->shares);
    free(self);
}

/* Takes the hold on `revisions`. NULL if there is nothing to lay. */
static popularity_patch *make_patch(const popularity_revision *revisions, popularity_scores *scores)
{
    if (revisions == NULL && scores == NULL)
        return NULL;

    popularity_patch *self = NEW(popularity_patch);

    self->holders = 1;
    self->revisions = revisions;
    self->scores = popularity_scores_retain(scores);
    pthread_mutex_init(&self->making, NULL);
    return self;
}

static void replace_patch(segment **held, popularity_patch *patch)
{
    segment *self = segment_for_writing(held);

    popularity_patch_release(self->popularity_patch);
    self->popularity_patch = patch;
}

static popularity_scores *scores_of(const segment *self)
{
    return self->popularity_patch != NULL ? self->popularity_patch->scores : NULL;
}

const popularity_revision *segment_revisions(const segment *self)
{
    return self->popularity_patch != NULL ? self->popularity_patch->revisions : NULL;
}

void segment_revise(segment **self, const popularity_revision *revisions)
{
    replace_patch(self, make_patch(revisions, scores_of(*self)));
    segment_lay_pages(*self); /* anew, since a price rule may read popularity */
}

static const popularity_revision *revision_of(const segment *self, size_t offer_number)
{
    const popularity_revision *all = segment_revisions(self);

    return all != NULL && all[offer_number].hash != 0 ? &all[offer_number] : NULL;
}

uint64_t segment_offer_hash(const segment *self, size_t offer_number)
{
    const popularity_revision *revision = revision_of(self, offer_number);

    return revision != NULL ? revision->hash : self->hashes[offer_number];
}

slice segment_indexed_popularity(const segment *self, size_t offer_number)
{
    const column *values = &self->builtins[FIELD_POPULARITY];
    uint32_t value = column_value_of(values, offer_number);

    return value != 0 ? value_entry_spelling(column_entry(values, value - 1)) : SLICE("");
}

static bool has_same_revisions(const segment *left, const segment *right)
{
    const popularity_revision *ours = segment_revisions(left);
    const popularity_revision *theirs = segment_revisions(right);

    return left->columns.serial == right->columns.serial &&
           (ours == theirs || (ours != NULL && theirs != NULL &&
                               memcmp(ours, theirs, left->count * sizeof *ours) == 0));
}

static popularity_patch *find_made(const generation *earlier, const segment *offers,
                                   const popularity_scores *scores)
{
    for (size_t i = 0; earlier != NULL && i < earlier->count; i++) {
        const segment *known = earlier->parts[i].segment;

        if (scores_of(known) == scores && has_same_revisions(known, offers))
            return known->popularity_patch;
    }
    return NULL;
}

void generation_lay_scores(generation *self, popularity_scores *scores, const generation *earlier)
{
    for (size_t i = 0; i < self->count; i++) {
        segment **offers = &self->parts[i].segment;
        popularity_patch *made = find_made(earlier, *offers, scores);

        if (made != NULL && made != (*offers)->popularity_patch)
            replace_patch(offers, popularity_patch_retain(made));
        else if (scores_of(*offers) != scores)
            replace_patch(offers, make_patch(shared_retain(segment_revisions(*offers)), scores));
    }
}

/* It may borrow from `scratch`. */
static slice own_popularity(const segment *self, size_t offer_number, buffer *scratch)
{
    const popularity_revision *revision = revision_of(self, offer_number);

    if (revision == NULL)
        return segment_indexed_popularity(self, offer_number);
    buffer_clear(scratch);
    popularity_unpack(scratch, revision->packed);
    return buffer_slice(scratch);
}

/* For the offers from `first` on, whose waits for memory overlap. False if none has a score. */
static bool find_some_scores(amount *out, const segment *self, const popularity_scores *scores,
                             size_t first, buffer keys[KEYS_AT_ONCE])
{
    size_t count = MINIMUM(self->count - first, KEYS_AT_ONCE);
    uint64_t hashes[KEYS_AT_ONCE];
    bool has_any = false;

    for (size_t i = 0; i < count; i++) {
        buffer_clear(&keys[i]);
        change_key_write(&keys[i], segment_source(self, first + i), segment_id(self, first + i));
        hashes[i] = slice_hash(buffer_slice(&keys[i]));
    }
    for (int step = 0; step < DICTIONARY_PREFETCH_STEPS; step++) {
        for (size_t i = 0; i < count; i++)
            dictionary_prefetch(&scores->lists[SCORED_OFFERS].texts, hashes[i], step);
    }
    for (size_t i = 0; i < count; i++) {
        out[first + i] = popularity_scores_find(scores, buffer_slice(&keys[i]));
        has_any |= out[first + i] != 0;
    }
    return has_any;
}

static amount *find_scores(const segment *self, const popularity_scores *scores)
{
    amount *found = NEW_ARRAY(amount, self->count);
    buffer keys[KEYS_AT_ONCE] = {0};
    bool has_any = false;

    for (size_t first = 0; first < self->count; first += KEYS_AT_ONCE)
        has_any |= find_some_scores(found, self, scores, first, keys);
    for (size_t i = 0; i < KEYS_AT_ONCE; i++)
        buffer_free(&keys[i]);
    if (!has_any)
        free(found);
    return has_any ? found : NULL;
}

/* `offer_scores` may be NULL. */
static float *make_shares(const segment *self, const amount *offer_scores)
{
    float *shares = NEW_ARRAY(float, self->count);
    buffer scratch = {0};

    for (size_t i = 0; i < self->count; i++) {
        amount score = offer_scores != NULL ? offer_scores[i] : 0;

        if (score != 0 || revision_of(self, i) != NULL)
            shares[i] = popularity_share(popularity_sum(own_popularity(self, i, &scratch), score));
        else if (self->popularity != NULL)
            shares[i] = self->popularity[i];
    }
    buffer_free(&scratch);
    return shares;
}

static const popularity_patch *look_up(const segment *self)
{
    popularity_patch *patch = self->popularity_patch;

    if (patch->is_looked_up)
        return patch;
    pthread_mutex_lock(&patch->making);
    if (!patch->is_looked_up) {
        patch->offer_scores = patch->scores != NULL ? find_scores(self, patch->scores) : NULL;
        if (patch->offer_scores != NULL || patch->revisions != NULL)
            patch->shares = make_shares(self, patch->offer_scores);
        patch->is_looked_up = true;
    }
    pthread_mutex_unlock(&patch->making);
    return patch;
}

const float *segment_popularity_shares(const segment *self)
{
    const float *patched = self->popularity_patch != NULL ? look_up(self)->shares : NULL;

    return patched != NULL ? patched : self->popularity;
}

static made_column *make_column(const segment *self, const amount *offer_scores)
{
    field_values values = {.id = FIELD_POPULARITY};
    buffer scratch = {0};
    buffer text = {0};

    for (size_t i = 0; i < self->count; i++) {
        buffer_clear(&text);
        popularity_write_sum(&text, own_popularity(self, i, &scratch),
                             offer_scores != NULL ? offer_scores[i] : 0);
        if (text.length > 0)
            field_values_add(&values, i, buffer_slice(&text));
    }

    made_column *made = made_column_new(&values, self->count);

    field_values_free(&values);
    buffer_free(&scratch);
    buffer_free(&text);
    return made;
}

column segment_popularity_column(const segment *self, bool with_scores)
{
    popularity_patch *patch = self->popularity_patch;
    const amount *offer_scores = patch != NULL && with_scores ? look_up(self)->offer_scores : NULL;

    if (patch == NULL || (offer_scores == NULL && patch->revisions == NULL))
        return self->builtins[FIELD_POPULARITY];

    _Atomic(made_column *) *slot =
        offer_scores != NULL ? &patch->scored_column : &patch->own_column;

    if (*slot == NULL) {
        pthread_mutex_lock(&patch->making);
        if (*slot == NULL)
            *slot = make_column(self, offer_scores);
        pthread_mutex_unlock(&patch->making);
    }
    return made_column_values(*slot);
}
