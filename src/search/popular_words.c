#include "search/popular_words.h"

#include "model/popularity.h"
#include "search/query_words.h"
#include "search/suggester.h"
#include "text/unicode.h"

enum { PRODUCTS_READ = 8, VOTES_PER_SHARE = 1000, MOST_LIKELY = 16 };

typedef VECTOR(title_vote) vote_list;

static text_query text_with_word(text_query asked, text_word added, arena *pool)
{
    text_word *words = ARENA_ARRAY(pool, text_word, asked.count + 1);

    for (size_t i = 0; i < asked.count; i++)
        words[i] = asked.words[i];
    words[asked.count++] = added;
    asked.words = words;
    return asked;
}

text_query text_with_start(text_query asked, slice start, arena *pool)
{
    text_choice *choice = ARENA_NEW(pool, text_choice);

    *choice = choice_of_term(CHOICE_PREFIX, start, 1, "prefix", pool);
    return text_with_word(asked, (text_word){start, choice, .count = 1}, pool);
}

static text_query text_with_any(text_query asked, slice_list forms, reading *within)
{
    arena *pool = &within->desk->pool;
    text_word any = {forms.items[0], ARENA_ARRAY(pool, text_choice, MOST_LIKELY),
                     .count = MINIMUM(forms.count, MOST_LIKELY)};

    for (size_t i = 0; i < any.count; i++)
        any.choices[i] =
            choice_of_term(CHOICE_ALL, analyzer_word(reading_analyzer(within), forms.items[i]).term,
                           1, "exact", pool);
    return text_with_word(asked, any, pool);
}

static void add_vote(vote_list *all, title_vote added)
{
    for (title_vote *known = all->items; known < all->items + all->count; known++) {
        if (slice_equals(known->text, added.text)) {
            known->votes += added.votes;
            known->is_phrase |= added.is_phrase;
            return;
        }
    }
    VECTOR_PUSH(all, added);
}

static void add_title(vote_list *all, reading *within, offer item, const open_word *open)
{
    arena *pool = &within->desk->pool;
    buffer folded = {0};

    view_popularity_add(&item, within->view->popularity, pool);
    unicode_fold_case(&folded, item.title);

    uint32_t weight =
        (uint32_t)(popularity_share(popularity_number(item.popularity)) * VOTES_PER_SHARE);
    title_votes found = title_votes_count(
        reading_analyzer(within), (slice_list){(slice[]){buffer_slice(&folded)}, 1}, open, pool);

    for (title_vote *each = found.items; each < found.items + found.count; each++) {
        if (each->votes * weight > 0)
            add_vote(all, (title_vote){each->text, each->votes * weight, each->is_phrase});
    }
    buffer_free(&folded);
}

static status read_titles(vote_list *all, reading *within, engine_query query,
                          const open_word *open, error *err)
{
    const sort_term most_popular = {.which = field_builtin(FIELD_POPULARITY), .descending = true};
    engine_result found;
    reading trial;

    query.sort = &most_popular;
    query.sort_count = 1;
    query.by_product = true;
    query.limit = PRODUCTS_READ;
    trial_begin(&trial, within);

    status result = reading_search(&found, &trial, &query, err);

    for (size_t i = 0; result == STATUS_OK && i < found.hit_count; i++) {
        const engine_hit *hit = &found.hits[i];
        offer item;

        result = view_read_hit(&item, within->view, trial.desk->reader, hit, err);
        if (result == STATUS_OK)
            add_title(all, within, item, open);
    }
    trial_end(&trial);
    return result;
}

status popular_words_find(title_votes *out, reading *within, engine_query query,
                          const open_word *open, slice_list likely, error *err)
{
    engine *searched = within->view->engine;
    status result = STATUS_OK;
    vote_list all = {0};

    if (searched->functions->has_field(searched, field_builtin(FIELD_POPULARITY))) {
        if (open->plain.length >= SHORTEST_START)
            query.text = text_with_start(query.text, open->plain, &within->desk->pool);
        else if (open->plain.length > 0)
            query.text = text_with_any(query.text, likely, within);
        result = read_titles(&all, within, query, open, err);
    }
    *out = (title_votes){ARENA_ARRAY(&within->desk->pool, title_vote, all.count), all.count, false};
    for (size_t i = 0; i < all.count; i++)
        out->items[i] = all.items[i];
    free(all.items);
    return result;
}
