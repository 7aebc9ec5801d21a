#include "search/query_words.h"

#include "model/gtin.h"
#include "text/phrases.h"
#include "text/value_key.h"

/* What is left of a score for each step away from the word as it was typed. */
#define OTHER_FORM 0.3F
#define SCATTERED 0.8F
#define OTHER_READING 0.6F

enum { FIRST_CHOICES = 4 };

typedef struct word_list {
    VECTOR(query_word) words;
    VECTOR(slice) hints;
    arena *pool;
} word_list;

static bool same_terms(slice_list left, slice_list right)
{
    for (size_t i = 0; left.count == right.count && i < left.count; i++) {
        if (!slice_equals(left.items[i], right.items[i]))
            return false;
    }
    return left.count == right.count;
}

void query_word_add(query_word *word, text_choice choice, arena *pool)
{
    text_word *asked = &word->asked;
    size_t count = asked->count;

    for (size_t i = 0; i < count; i++) {
        if (asked->choices[i].kind == choice.kind &&
            same_terms(asked->choices[i].terms, choice.terms))
            return;
    }
    if (choice.terms.count == 0 || count == WORD_MAX_CHOICES)
        return;
    if (count == 0)
        asked->choices = ARENA_ARRAY(pool, text_choice, FIRST_CHOICES);
    else if (count >= FIRST_CHOICES && (count & (count - 1)) == 0)
        asked->choices = memcpy(ARENA_ARRAY(pool, text_choice, 2 * count), asked->choices,
                                count * sizeof choice);
    asked->choices[asked->count++] = choice;
}

text_choice choice_of_term(choice_kind kind, slice term, float weight, const char *how, arena *pool)
{
    slice *copy = ARENA_NEW(pool, slice);

    *copy = arena_copy(pool, term);
    return (text_choice){kind, {copy, 1}, weight, how};
}

void query_word_add_gtin(query_word *word, slice digits, arena *pool)
{
    buffer key = {0};
    gtin number;

    while (digits.length > GTIN_LENGTH && digits.data[0] == '0')
        digits = slice_after(digits, 1);
    if (!gtin_parse(&number, digits))
        return;
    value_key_write(&key, FIELD_TYPE_GTIN, digits);
    query_word_add(word, choice_of_term(CHOICE_GTIN, buffer_slice(&key), 1, "exact", pool), pool);
    buffer_free(&key);
}

/* `word_number` is SIZE_MAX for those of any word. */
static slice_list aliases_of(const token_reading *read, alias_kind kind, size_t word_number,
                             arena *pool)
{
    slice *terms = ARENA_ARRAY(pool, slice, read->alias_count);
    size_t count = 0;

    for (size_t i = 0; i < read->alias_count; i++) {
        const token_alias *each = &read->aliases[i];

        if (each->kind == kind && (word_number == SIZE_MAX || each->last_word == word_number))
            terms[count++] = arena_copy(pool, each->term);
    }
    return (slice_list){terms, count};
}

static void add_terms(query_word *word, slice_list terms, float weight, const char *how,
                      arena *pool)
{
    query_word_add(word, (text_choice){CHOICE_ALL, terms, weight, how}, pool);
}

/* Of `count` of the token's words. */
static query_word start_word(const token_word *first, size_t count, arena *pool)
{
    slice *terms = ARENA_ARRAY(pool, slice, count);
    slice last = first[count - 1].typed;
    query_word word = {
        .asked = {{first->typed.data, (size_t)(last.data - first->typed.data) + last.length},
                  .span = (uint8_t)count},
        .terms = {terms, count},
        .kind = count > 1 ? WORD_CODE : first->kind,
    };

    for (size_t i = 0; i < count; i++)
        terms[i] = arena_copy(pool, first[i].term);
    if (word.kind != WORD_CODE && word.kind != WORD_MEASURE)
        word.plain = arena_copy(pool, first->plain);
    return word;
}

/* `40 3/4` may be two numbers, in the query as in an offer. */
static void add_other_readings(query_word *word, const token_reading *read, size_t number,
                               arena *pool)
{
    slice term = word->terms.items[0];
    slice_list wholes = aliases_of(read, ALIAS_WHOLE, number, pool);

    if (wholes.count > 0) {
        slice *both = ARENA_ARRAY(pool, slice, 2);

        both[0] = wholes.items[0];
        both[1] = slice_after(aliases_of(read, ALIAS_FRACTION, number, pool).items[0],
                              strlen(UNSURE_MARK));
        add_terms(word, (slice_list){both, 2}, OTHER_READING, "split", pool);
    } else if (slice_starts_with(term, SLICE("0."))) {
        term = slice_of(arena_printf(pool, UNSURE_MARK "%.*s", SLICE_ARGUMENTS(term)));
        query_word_add(word, choice_of_term(CHOICE_ALL, term, OTHER_READING, "split", pool), pool);
    }
}

/* A side of a size needs its neighbour: `2x4` is not any 2 with any 4. False if the size has a
 * unit, which tells the sides well enough, or if the word is no side. */
static bool add_size(query_word *word, const token_reading *read, size_t number, arena *pool)
{
    slice_list before = aliases_of(read, ALIAS_SIZE, number, pool);
    slice_list size = before.count > 0 ? before : aliases_of(read, ALIAS_SIZE, number + 1, pool);
    slice typed = word->asked.typed;

    if (size.count == 0)
        return false;
    if (aliases_of(read, ALIAS_NUMBER, SIZE_MAX, pool).count > 0) {
        if (ascii_is_digit(typed.data[typed.length - 1]))
            add_terms(word, size, SCATTERED, "other_form", pool);
        return false;
    }

    const token_word *first = &read->words[number - before.count];
    slice turned = slice_of(arena_printf(pool, "%.*sx%.*s", SLICE_ARGUMENTS(first[1].term),
                                         SLICE_ARGUMENTS(first[0].term)));

    add_terms(word, size, 1, "exact", pool);
    query_word_add(word, choice_of_term(CHOICE_ALL, turned, SCATTERED, "other_form", pool), pool);
    word->number = word->terms.items[0];
    return true;
}

static void add_code(word_list *list, const token_reading *read)
{
    arena *pool = list->pool;
    query_word word = start_word(read->words, read->word_count, pool);
    slice_list joined = aliases_of(read, ALIAS_JOINED, SIZE_MAX, pool);
    slice_list forms = aliases_of(read, ALIAS_FORM, 0, pool);

    if (word.terms.count > 1) {
        add_terms(&word, word.terms, joined.count > 0 ? SCATTERED : 1, "split", pool);
    } else {
        add_terms(&word, forms, 1, "exact", pool);
        add_terms(&word, word.terms, forms.count > 0 ? SCATTERED : 1,
                  forms.count > 0 ? "other_form" : "exact", pool);
        add_other_readings(&word, read, 0, pool);
    }
    add_terms(&word, joined, 1, "exact", pool);
    add_terms(&word, aliases_of(read, ALIAS_PAIR, SIZE_MAX, pool), SCATTERED, "split", pool);
    query_word_add_gtin(&word, joined.count > 0 ? joined.items[0] : word.terms.items[0], pool);
    VECTOR_PUSH(&list->words, word);
}

static void add_word(word_list *list, const token_reading *read, size_t number)
{
    arena *pool = list->pool;
    query_word word = start_word(&read->words[number], 1, pool);
    slice_list forms = aliases_of(read, ALIAS_FORM, number, pool);
    slice_list numbers = aliases_of(read, ALIAS_NUMBER, number, pool);
    float weight = 1;

    if (word.kind == WORD_MEASURE && add_size(&word, read, number, pool)) {
        VECTOR_PUSH(&list->words, word);
        return;
    }
    for (size_t i = 0; i < forms.count; i++) {
        add_terms(&word, (slice_list){&forms.items[i], 1}, weight, i == 0 ? "exact" : "other_form",
                  pool);
        weight *= OTHER_FORM;
    }
    add_terms(&word, word.terms, weight, forms.count == 0 ? "exact" : "other_form", pool);
    add_terms(&word, aliases_of(read, ALIAS_BIGRAM, number, pool), SCATTERED, "split", pool);
    add_terms(&word, aliases_of(read, ALIAS_JOINED, SIZE_MAX, pool), 1, "exact", pool);
    if (word.kind == WORD_MEASURE)
        add_other_readings(&word, read, number, pool);
    if (numbers.count > 0)
        word.number = numbers.items[0];
    VECTOR_PUSH(&list->words, word);
}

static void add_token(word_list *list, const token_reading *read)
{
    bool is_code = false;

    for (size_t i = 0; i < read->word_count; i++)
        is_code |= read->words[i].kind == WORD_CODE;
    if (is_code)
        add_code(list, read);
    for (size_t i = 0; !is_code && i < read->word_count; i++)
        add_word(list, read, i);
    for (size_t i = 0; i < read->alias_count; i++) {
        const token_alias *each = &read->aliases[i];

        if (read->word_count == 0 || each->kind == ALIAS_SIZE)
            VECTOR_PUSH(&list->hints, arena_copy(list->pool, each->term));
        if (each->kind != ALIAS_SIGNED)
            continue;

        query_word *last = &list->words.items[list->words.count - 1];

        for (size_t at = 0; at < last->asked.count; at++) {
            last->asked.choices[at].weight *= OTHER_FORM * OTHER_FORM;
            last->asked.choices[at].how = "other_form";
        }
        query_word_add(last, choice_of_term(CHOICE_ALL, each->term, 1, "exact", list->pool),
                       list->pool);
    }
}

static void mark_thing(query_words *words, language_habits habits, arena *pool)
{
    phrase_word *phrase = ARENA_ZEROED(pool, phrase_word, words->count);
    query_word *thing = NULL;

    for (size_t i = 0; i < words->count; i++)
        phrase[i] = (phrase_word){words->items[i].asked.typed, .kind = words->items[i].kind};
    phrases_read(phrase, words->count, habits, false);
    for (size_t i = 0; i < words->count && !(thing != NULL && habits.head_first); i++) {
        if (phrase[i].role == ROLE_THING && phrase[i].kind == WORD_PLAIN)
            thing = &words->items[i];
        else if (phrase[i].kind == WORD_FILLER && thing != NULL)
            break;
    }
    for (size_t i = 0; thing == NULL && i < words->count; i++) {
        if (phrase[i].kind == WORD_CODE)
            thing = &words->items[i];
    }
    if (thing != NULL)
        thing->asked.is_thing = true;
}

query_words query_words_read(analyzer *reader, slice text, arena *pool)
{
    token_list tokens = analyzer_split(reader, text);
    word_list list = {.pool = pool};

    for (size_t i = 0; i < tokens.count; i++) {
        token_reading read = analyzer_read(reader, &tokens.items[i]);

        add_token(&list, &read);
    }

    slice *hints = ARENA_ARRAY(pool, slice, list.hints.count);
    query_words words = {text, ARENA_ARRAY(pool, query_word, list.words.count), list.words.count,
                         (slice_list){hints, list.hints.count}};

    for (size_t i = 0; i < list.words.count; i++)
        words.items[i] = list.words.items[i];
    for (size_t i = 0; i < list.hints.count; i++)
        hints[i] = list.hints.items[i];
    free(list.words.items);
    free(list.hints.items);
    mark_thing(&words, analyzer_habits(reader), pool);
    return words;
}

slice_list query_words_terms(const query_words *words, arena *pool)
{
    size_t count = 0;

    for (size_t i = 0; i < words->count; i++)
        count += words->items[i].terms.count;

    slice *terms = ARENA_ARRAY(pool, slice, count);

    for (size_t i = 0, at = 0; i < words->count; at += words->items[i++].terms.count)
        memcpy(terms + at, words->items[i].terms.items,
               words->items[i].terms.count * sizeof(slice));
    return (slice_list){terms, count};
}
