#include "index/match_survey.h"

#include "index/term_holders.h"
#include "index/title_entries.h"
#include "text/value_key.h"

static void prefetch_terms(const segment *offers, const uint64_t *hashes, size_t count)
{
    for (int step = 0; step < DICTIONARY_PREFETCH_STEPS; step++) {
        for (size_t i = 0; i < count; i++)
            segment_prefetch_term(offers, hashes[i], step);
    }
}

static uint64_t *count_terms(const search *self, slice_list terms)
{
    uint64_t *hashes = ARENA_ARRAY(self->pool, uint64_t, terms.count);
    uint64_t *counts = ARENA_ZEROED(self->pool, uint64_t, terms.count);

    for (size_t i = 0; i < terms.count; i++)
        hashes[i] = slice_hash(terms.items[i]);
    for (size_t part = 0; part < self->index->count; part++) {
        const segment *offers = self->index->parts[part].segment;
        const uint64_t *matches = self->parts[part].matches;

        if (matches == NULL)
            continue;
        prefetch_terms(offers, hashes, terms.count);
        for (size_t i = 0; i < terms.count; i++)
            counts[i] += segment_count_term(offers, terms.items[i], matches);
    }
    return counts;
}

static const field_id sampled_fields[] = {FIELD_TITLE, FIELD_MPN, FIELD_SKU};

enum { NO_VALUE = 0 };

typedef struct title_sample {
    arena *pool;
    slice *titles;
    size_t count;
    bool with_codes;
    size_t step;
    size_t next;      /* the match to take, counted from the start of the segment in hand */
    uint16_t *offers; /* that match there */
    uint16_t *before;
    uint32_t *values; /* of those that are taken, plus one */
} title_sample;

/* A text's key is its folded case, and a number has no case. */
static slice folded_text(slice entry)
{
    slice key = value_entry_key(entry);

    return slice_starts_with(key, VALUE_KEY_TEXTS) ? slice_after(key, VALUE_KEY_TEXTS.length)
                                                   : value_entry_spelling(entry);
}

/* The values are all looked up first, so that their cache misses overlap. */
static void take_entries(title_sample *sample, const segment *offers, field_id id,
                         size_t match_count)
{
    const column *values = &offers->builtins[id];
    size_t count = 0;

    for (size_t at = sample->next; at < match_count; at += sample->step)
        sample->values[count++] = column_value_of(values, sample->offers[at]);
    for (size_t i = 0; i < count; i++) {
        if (sample->values[i] == NO_VALUE || (i > 0 && sample->values[i] == sample->values[i - 1]))
            continue;

        sample->titles[sample->count++] =
            id == FIELD_TITLE ? title_entry(offers, sample->values[i] - 1, sample->pool)
                              : column_entry(values, sample->values[i] - 1);
    }
}

static void sample_part(title_sample *sample, const search *self, size_t part)
{
    const segment *offers = self->index->parts[part].segment;
    size_t count =
        self->run->list(sample->offers, sample->before, self->parts[part].matches, offers->words);

    for (size_t i = 0; i < (sample->with_codes ? COUNT_OF(sampled_fields) : 1); i++)
        take_entries(sample, offers, sampled_fields[i], count);
    while (sample->next < count)
        sample->next += sample->step;
    sample->next -= count;
}

static size_t count_matches(const search *self)
{
    size_t total = 0;

    for (size_t part = 0; part < self->index->count; part++) {
        const uint64_t *matches = self->parts[part].matches;

        if (matches != NULL)
            total +=
                self->run->count_common(matches, matches, self->index->parts[part].segment->words);
    }
    return total;
}

static slice_list sample_titles(const search *self, size_t most, bool with_codes)
{
    size_t total = most > 0 ? count_matches(self) : 0;

    if (total == 0)
        return (slice_list){0};

    title_sample sample = {
        .pool = self->pool,
        .titles = ARENA_ARRAY(self->pool, slice, most * COUNT_OF(sampled_fields)),
        .with_codes = with_codes,
        .step = (total + most - 1) / most,
        .offers = ARENA_ARRAY(self->pool, uint16_t, self->largest_part),
        .before = ARENA_ARRAY(self->pool, uint16_t, SEGMENT_MAX_WORDS),
        .values = ARENA_ARRAY(self->pool, uint32_t, most),
    };

    for (size_t part = 0; part < self->index->count; part++) {
        if (self->parts[part].matches != NULL)
            sample_part(&sample, self, part);
    }
    for (size_t i = 0; i < sample.count; i++)
        sample.titles[i] = folded_text(sample.titles[i]);
    return (slice_list){sample.titles, sample.count};
}

survey_result match_survey(const search *self, const survey_request *asked)
{
    return (survey_result){count_terms(self, asked->terms),
                           sample_titles(self, asked->most_titles, asked->with_codes)};
}
