#include "index/vocabulary.h"

#include <pthread.h>

/* A lexicon is made again once those after it would have this share of its offers. */
enum { NEWER_ONE_IN = 16 };

typedef struct vocabulary_level {
    lexicon *words;
    VECTOR(uint64_t) serials; /* of its segments */
} vocabulary_level;

typedef struct vocabulary_history {
    atomic_size_t holders;
    pthread_mutex_t making;
    vocabulary_level levels[LEXICON_MOST_PARTS];
} vocabulary_history;

void vocabulary_open(vocabulary *out, const vocabulary *earlier)
{
    *out = (vocabulary){.history = earlier != NULL ? earlier->history : NEW(vocabulary_history)};
    if (out->history->holders++ == 0)
        pthread_mutex_init(&out->history->making, NULL);
}

void vocabulary_close(vocabulary *self)
{
    for (size_t i = 0; i < self->lexicons.count; i++)
        lexicon_release((lexicon *)self->lexicons.items[i]);
    if (--self->history->holders > 0)
        return;
    for (size_t i = 0; i < LEXICON_MOST_PARTS; i++) {
        lexicon_release(self->history->levels[i].words);
        free(self->history->levels[i].serials.items);
    }
    pthread_mutex_destroy(&self->history->making);
    free(self->history);
}

static bool has_segment(const vocabulary_level *level, const segment *offers)
{
    for (size_t i = 0; i < level->serials.count; i++) {
        if (level->serials.items[i] == offers->columns.serial)
            return true;
    }
    return false;
}

static void remake(vocabulary_level *level, const generation *index, const bool *is_covered)
{
    lexicon_builder *builder = lexicon_builder_new();

    level->serials.count = 0;
    for (size_t part = 0; part < index->count; part++) {
        const segment *offers = index->parts[part].segment;

        if (is_covered[part])
            continue;
        VECTOR_PUSH(&level->serials, offers->columns.serial);
        for (uint32_t i = 0; i < offers->spellings.count; i++)
            lexicon_builder_add(builder, dictionary_get(&offers->spellings, i), offers->named[i]);
    }
    lexicon_release(level->words);
    level->words = lexicon_builder_finish(builder);
}

/* Has the level take in the parts that are left, if they are too many for the levels after it.
 * Returns whether any are still left. */
static bool update(vocabulary_level *level, bool is_last, const generation *index, bool *is_covered)
{
    size_t own = 0;
    size_t newer = 0;

    for (size_t i = 0; i < index->count; i++) {
        if (!is_covered[i])
            *(has_segment(level, index->parts[i].segment) ? &own : &newer) +=
                index->parts[i].live_count;
    }
    if (own == 0 || newer > (is_last ? 0 : own / NEWER_ONE_IN)) {
        remake(level, index, is_covered);
        return false;
    }
    for (size_t i = 0; i < index->count; i++)
        is_covered[i] |= has_segment(level, index->parts[i].segment);
    return newer > 0;
}

static void make(vocabulary *self, const generation *index)
{
    bool *is_covered = NEW_ARRAY(bool, index->count);

    for (bool has_more = true; has_more;) {
        vocabulary_level *level = &self->history->levels[self->lexicons.count];

        has_more = update(level, self->lexicons.count + 1 == LEXICON_MOST_PARTS, index, is_covered);
        self->lexicons.items[self->lexicons.count++] = lexicon_retain(level->words);
    }
    free(is_covered);
}

lexicon_list vocabulary_get(vocabulary *self, const generation *index)
{
    if (!self->is_made) {
        pthread_mutex_lock(&self->history->making);
        if (!self->is_made)
            make(self, index);
        self->is_made = true;
        pthread_mutex_unlock(&self->history->making);
    }
    return self->lexicons;
}
