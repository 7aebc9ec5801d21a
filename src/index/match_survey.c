#include "index/match_survey.h"

#include "text/value_key.h"

static void prefetch_terms(const segment *offers, const uint64_t *hashes, size_t count)
{
    for (int step = 0; step < DICTIONARY_PREFETCH_STEPS; step++) {
        for (size_t i = 0; i < count; i++)
            dictionary_prefetch(&offers->terms, hashes[i], step);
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
            counts[i] +=
                holders_count_among(segment_term(offers, terms.items[i]), matches, offers->words);
    }
    return counts;
}

typedef struct title_sample {
    slice *titles;
    size_t count;
    size_t step;
    size_t skipped; /* matches before the next that is taken */
} title_sample;

static void take_title(title_sample *sample, const segment *offers, size_t offer_number)
{
    const column *titles = &offers->builtins[FIELD_TITLE];

    if (titles->dense == NULL || titles->dense[offer_number] == 0)
        return;

    slice key = value_entry_key(segment_entry(offers, titles, titles->dense[offer_number] - 1U));
    slice title = slice_after(key, VALUE_KEY_TEXTS.length);

    if (slice_starts_with(key, VALUE_KEY_TEXTS) &&
        (sample->count == 0 || !slice_equals(sample->titles[sample->count - 1], title)))
        sample->titles[sample->count++] = title;
}

static void sample_part(title_sample *sample, const segment *offers, const uint64_t *matches)
{
    for (size_t word = 0; word < offers->words; word++) {
        uint64_t left = matches[word];
        size_t count = left != 0 ? (size_t)__builtin_popcountll(left) : 0;

        for (; count > sample->skipped; count--, left &= left - 1) {
            for (; sample->skipped > 0; sample->skipped--, count--)
                left &= left - 1;
            take_title(sample, offers, word * WORD_BITS + (size_t)__builtin_ctzll(left));
            sample->skipped = sample->step - 1;
        }
        sample->skipped -= count;
    }
}

static slice_list sample_titles(const search *self, size_t most)
{
    title_sample sample = {.titles = ARENA_ARRAY(self->pool, slice, most)};
    size_t total = 0;

    for (size_t part = 0; most > 0 && part < self->index->count; part++) {
        const uint64_t *matches = self->parts[part].matches;

        if (matches != NULL)
            total +=
                self->run->count_common(matches, matches, self->index->parts[part].segment->words);
    }
    for (size_t part = 0; total > 0 && part < self->index->count; part++) {
        sample.step = (total + most - 1) / most;
        if (self->parts[part].matches != NULL)
            sample_part(&sample, self->index->parts[part].segment, self->parts[part].matches);
    }
    return (slice_list){sample.titles, sample.count};
}

survey_result match_survey(const search *self, const survey_request *asked)
{
    return (survey_result){count_terms(self, asked->terms),
                           sample_titles(self, asked->most_titles)};
}
