#include "search/title_votes.h"

#include "text/unicode.h"

enum { FOLLOWER_VOTES = 10, LONGEST_COMPLETION = 60, LONGEST_TITLE = 400 };

/* Work is counted in bytes of ASCII. The rounds spread what is read over all the titles. */
enum { MOST_WORK = 48 * KIB, WORK_BEYOND_ASCII = 5, ROUNDS = 8 };

typedef struct title_piece {
    slice text;
    bool is_in_code;
    bool is_joined; /* to the one before, by a hyphen or within a code */
    bool is_rest;   /* of a measure, after its number: the `hp` of `2 hp`, or `1/2` in `1 1/2` */
} title_piece;

typedef struct ballot {
    uint32_t votes;
    uint32_t latest; /* the title that last voted, from 1 */
    bool is_phrase;
} ballot;

typedef struct election {
    analyzer *reader;
    const open_word *open;
    uint32_t title;
    bool has_phrase;
    VECTOR(title_piece) pieces;
    string_table texts;
    VECTOR(ballot) ballots; /* beside those */
} election;

static const char *end_of(slice text)
{
    return text.data + text.length;
}

static bool has_digit(slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (ascii_is_digit(text.data[i]))
            return true;
    }
    return false;
}

/* Only a measure has spaces within its token. Each side of a size stands alone. */
static bool is_rest_of_measure(const text_token *token, size_t at)
{
    const char *gap = end_of(token->pieces[at - 1]);
    slice piece = token->pieces[at];
    slice between = {gap, (size_t)(piece.data - gap)};

    return ascii_is_digit(gap[-1]) && (slice_is(between, " ") || slice_is(between, "\u00a0")) &&
           !slice_is(piece, "x") && !slice_is(piece, "by");
}

static void split_title(election *self, slice title)
{
    token_list tokens = analyzer_split(self->reader, title);

    self->pieces.count = 0;
    for (const text_token *each = tokens.items; each < tokens.items + tokens.count; each++) {
        bool is_code = each->piece_count > 1 && has_digit(each->text);

        for (size_t i = 0; i < each->piece_count; i++) {
            const char *gap = i > 0 ? end_of(each->pieces[i - 1]) : NULL;
            bool is_joined = i > 0 && gap + 1 == each->pieces[i].data &&
                             (*gap == '-' || (is_code && !ascii_is_space(*gap)));
            bool is_rest = i > 0 && !is_joined && is_rest_of_measure(each, i);

            VECTOR_PUSH(&self->pieces,
                        (title_piece){each->pieces[i], is_code, is_joined || is_rest, is_rest});
        }
    }
}

/* Most words can be told apart without being read. Only letters with marks fold to others. */
static bool may_start_alike(slice text, slice plain)
{
    if ((signed char)text.data[0] >= 0)
        return text.data[0] == plain.data[0];
    return unicode_script_kind(text) == SCRIPT_SPACED ||
           slice_starts_with(plain, slice_first(text, unicode_step(text)));
}

static bool touches_previous(const election *self, size_t at)
{
    return at > 0 && end_of(self->pieces.items[at - 1].text) == self->pieces.items[at].text.data;
}

/* The piece after those from `first` on that it takes to start with the open word; else `first`. */
static size_t match_from(election *self, size_t first)
{
    slice rest = self->open->plain;

    for (size_t at = first; at < self->pieces.count; at++) {
        const title_piece *piece = &self->pieces.items[at];

        if (rest.length == 0)
            return at + 1;
        if ((at > first && !piece->is_joined && !touches_previous(self, at)) ||
            !may_start_alike(piece->text, rest))
            break;

        slice plain = analyzer_word(self->reader, piece->text).plain;

        if (slice_starts_with(plain, rest))
            return at + 1;
        if (!slice_starts_with(rest, plain))
            break;
        rest = slice_after(rest, plain.length);
    }
    return first;
}

static bool follows_previous(election *self, size_t at)
{
    slice previous = self->open->previous;

    return at > 0 && previous.length > 0 &&
           may_start_alike(self->pieces.items[at - 1].text, previous) &&
           slice_equals(analyzer_word(self->reader, self->pieces.items[at - 1].text).plain,
                        previous);
}

/* A decimal comma is as good as a point. */
static bool starts_with_number(slice text, slice number)
{
    for (size_t i = 0; i < number.length && i < text.length; i++) {
        char typed = number.data[i];
        char written = text.data[i];

        if (typed != written && (typed != '.' || written != ',') &&
            (typed != ',' || written != '.'))
            return false;
    }
    return text.length >= number.length;
}

static bool may_start_at(const election *self, size_t at)
{
    const title_piece *piece = &self->pieces.items[at];

    if (!piece->is_joined || piece->is_rest)
        return true;
    if (self->open->number.length > 0)
        return !ascii_is_digit(end_of(piece[-1].text)[-1]);
    return self->open->is_code || (self->open->plain.length > 0 && !piece->is_in_code);
}

static void vote(election *self, slice text, uint32_t votes)
{
    uint32_t number = string_table_add(&self->texts, text);

    if (number == self->ballots.count)
        VECTOR_PUSH(&self->ballots, (ballot){0});
    if (votes == 0)
        return;

    ballot *cast = &self->ballots.items[number];

    cast->votes += cast->latest != self->title ? votes : 0;
    cast->latest = self->title;
    cast->is_phrase |= votes == FOLLOWER_VOTES;
}

/* For the word, code or measure that starts at `first`, and takes in the pieces before `end`. */
static void vote_from(election *self, size_t first, size_t end)
{
    const title_piece *pieces = self->pieces.items;

    while (end < self->pieces.count && pieces[end].is_joined)
        end++;

    slice text = {pieces[first].text.data,
                  (size_t)(end_of(pieces[end - 1].text) - pieces[first].text.data)};
    bool follows = follows_previous(self, first);

    if (!follows && self->has_phrase && self->open->plain.length == 0)
        return;
    if (text.length > LONGEST_COMPLETION || !starts_with_number(text, self->open->number) ||
        (self->open->is_glued && !(follows && touches_previous(self, first))))
        return;
    vote(self, text, follows ? FOLLOWER_VOTES : !pieces[first].is_rest);
    if (follows && !self->has_phrase)
        self->has_phrase = !word_class_is_function(analyzer_word(self->reader, text).kind);
}

/* A glance at an ASCII title, which saves splitting most. The open word's second letter may come
 * after punctuation, or after the `e` of an umlaut. */
static bool may_have(slice title, slice plain)
{
    if (plain.length == 0)
        return true;
    for (size_t at = 0; at < title.length; at++) {
        if (title.data[at] != plain.data[0] || (at > 0 && ascii_is_letter(title.data[at - 1])))
            continue;

        slice next = slice_after(title, at + 1);

        if (plain.length == 1 ||
            (next.length > 0 && (next.data[0] == plain.data[1] || next.data[0] == 'e' ||
                                 !ascii_is_letter(next.data[0]))))
            return true;
    }
    return false;
}

static void read_title(election *self, slice title)
{
    self->title++;
    split_title(self, title);
    for (size_t first = 0; first < self->pieces.count; first++) {
        size_t end = may_start_at(self, first) ? match_from(self, first) : first;

        if (end > first)
            vote_from(self, first, end);
    }
}

title_votes title_votes_count(analyzer *reader, slice_list titles, const open_word *open,
                              arena *pool)
{
    election self = {reader, open, .title = 0};
    size_t work = 0;

    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = round; i < titles.count && work < MOST_WORK; i += ROUNDS) {
            slice title = titles.items[i];
            bool is_ascii = slice_is_ascii(title);

            if (title.length > LONGEST_TITLE || (is_ascii && !may_have(title, open->plain)))
                continue;
            work += title.length * (is_ascii ? 1 : WORK_BEYOND_ASCII);
            read_title(&self, title);
        }
    }

    title_votes all = {ARENA_ARRAY(pool, title_vote, self.ballots.count), self.ballots.count,
                       self.has_phrase};

    for (size_t i = 0; i < all.count; i++)
        all.items[i] = (title_vote){arena_copy(pool, string_table_get(&self.texts, i)),
                                    self.ballots.items[i].votes, self.ballots.items[i].is_phrase};
    free(self.pieces.items);
    free(self.ballots.items);
    string_table_free(&self.texts);
    return all;
}
