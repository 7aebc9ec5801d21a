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

static const field_id sampled_fields[] = {FIELD_TITLE, FIELD_MPN, FIELD_SKU};

typedef struct title_sample {
    slice *titles;
    size_t count;
    size_t step;
    bool with_codes;
    size_t skipped; /* matches before the next that is taken */
} title_sample;

/* Of a field that has one value at most. Empty if the offer has none. */
static slice text_of(const segment *offers, const column *values, size_t offer_number)
{
    uint32_t value;

    if (values->dense != NULL) {
        value = values->dense[offer_number];
    } else {
        size_t at = column_seek(values, 0, offer_number);
        bool has_one = at < values->sparse_count && values->sparse_offers[at] == offer_number;

        value = has_one ? values->sparse_values[at] + 1 : 0;
    }
    if (value == 0)
        return SLICE("");

    slice entry = segment_entry(offers, values, value - 1);
    slice key = value_entry_key(entry);

    /* A text's key is its folded case, and a number has no case. */
    return slice_starts_with(key, VALUE_KEY_TEXTS) ? slice_after(key, VALUE_KEY_TEXTS.length)
                                                   : value_entry_spelling(entry);
}

static void take_offer(title_sample *sample, const segment *offers, size_t offer_number)
{
    for (size_t i = 0; i < (sample->with_codes ? COUNT_OF(sampled_fields) : 1); i++) {
        slice text = text_of(offers, &offers->builtins[sampled_fields[i]], offer_number);

        if (text.length > 0 &&
            (sample->count == 0 || !slice_equals(sample->titles[sample->count - 1], text)))
            sample->titles[sample->count++] = text;
    }
}

static void sample_part(title_sample *sample, const segment *offers, const uint64_t *matches)
{
    for (size_t word = 0; word < offers->words; word++) {
        uint64_t left = matches[word];
        size_t count = left != 0 ? (size_t)__builtin_popcountll(left) : 0;

        for (; count > sample->skipped; count--, left &= left - 1) {
            for (; sample->skipped > 0; sample->skipped--, count--)
                left &= left - 1;
            take_offer(sample, offers, word * WORD_BITS + (size_t)__builtin_ctzll(left));
            sample->skipped = sample->step - 1;
        }
        sample->skipped -= count;
    }
}

static slice_list sample_titles(const search *self, size_t most, bool with_codes)
{
    title_sample sample = {ARENA_ARRAY(self->pool, slice, most * COUNT_OF(sampled_fields)),
                           .with_codes = with_codes};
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
                           sample_titles(self, asked->most_titles, asked->with_codes)};
}
