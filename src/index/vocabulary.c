#include "index/vocabulary.h"

/* The older lexicon is made again once the newer would have this share of the offers. */
enum { NEWER_ONE_IN = 16 };

void vocabulary_open(vocabulary *out, vocabulary *earlier)
{
    *out = (vocabulary){0};
    pthread_mutex_init(&out->making, NULL);
    if (earlier == NULL)
        return;
    pthread_mutex_lock(&earlier->making);
    if (earlier->older != NULL)
        out->older = lexicon_retain(earlier->older);
    for (size_t i = 0; i < earlier->serials.count; i++)
        VECTOR_PUSH(&out->serials, earlier->serials.items[i]);
    pthread_mutex_unlock(&earlier->making);
}

void vocabulary_close(vocabulary *self)
{
    lexicon_release(self->older);
    lexicon_release(self->newer);
    free(self->serials.items);
    pthread_mutex_destroy(&self->making);
}

static bool is_in_older(const vocabulary *self, const segment *offers)
{
    for (size_t i = 0; i < self->serials.count; i++) {
        if (self->serials.items[i] == offers->columns.serial)
            return true;
    }
    return false;
}

/* Of the segments that the older one lacks. */
static lexicon *make_lexicon(const vocabulary *self, const generation *index)
{
    lexicon_builder *builder = lexicon_builder_new();

    for (size_t part = 0; part < index->count; part++) {
        const segment *offers = index->parts[part].segment;

        for (uint32_t i = 0, count = is_in_older(self, offers) ? 0 : offers->spellings.count;
             i < count; i++)
            lexicon_builder_add(builder, dictionary_get(&offers->spellings, i), offers->named[i]);
    }
    return lexicon_builder_finish(builder);
}

static void make(vocabulary *self, const generation *index)
{
    size_t newer_offers = 0;

    for (size_t i = 0; i < index->count; i++)
        newer_offers += is_in_older(self, index->parts[i].segment) ? 0 : index->parts[i].live_count;
    if (self->older != NULL && newer_offers <= index->totals.offers / NEWER_ONE_IN) {
        self->newer = make_lexicon(self, index);
        return;
    }
    lexicon_release(self->older);
    self->serials.count = 0;
    self->older = make_lexicon(self, index);
    for (size_t i = 0; i < index->count; i++)
        VECTOR_PUSH(&self->serials, index->parts[i].segment->columns.serial);
}

lexicon_list vocabulary_get(vocabulary *self, const generation *index)
{
    if (!self->is_made) {
        pthread_mutex_lock(&self->making);
        if (!self->is_made)
            make(self, index);
        self->is_made = true;
        pthread_mutex_unlock(&self->making);
    }
    return (lexicon_list){{self->older, self->newer}, self->newer != NULL ? 2 : 1};
}
