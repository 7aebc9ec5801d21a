#include "search/marks.h"

#include "base/bitset.h"
#include "text/unicode.h"

/* No more of a word is indexed. */
enum { LONGEST_WORD = 128 };

/* In characters. */
enum { SNIPPET_LENGTH = 160, SNIPPET_LEAD = 40, LONGEST_CUT_WORD = 24 };

static const char *end_of(slice text)
{
    return text.data + text.length;
}

static slice stretch(const char *start, const char *end)
{
    return (slice){start, (size_t)(end - start)};
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const mark *)left)->text.data, ((const mark *)right)->text.data);
}

mark_list marks_merge(mark *items, size_t count)
{
    size_t kept = 0;

    memory_sort(items, count, sizeof *items, compare_starts);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || items[i].text.data > end_of(items[kept - 1].text)) {
            items[kept++] = items[i];
            continue;
        }

        mark *last = &items[kept - 1];

        last->text = stretch(last->text.data, MAXIMUM(end_of(last->text), end_of(items[i].text)));
        last->words |= items[i].words;
    }
    return (mark_list){items, kept};
}

static bool is_punctuation(char byte)
{
    return (signed char)byte >= 0 && !ascii_is_letter(byte) && !ascii_is_digit(byte);
}

static size_t copy_letters(char out[LONGEST_WORD], slice plain)
{
    size_t count = 0;

    for (size_t i = 0; i < plain.length && count < LONGEST_WORD; i++) {
        if (!is_punctuation(plain.data[i]))
            out[count++] = plain.data[i];
    }
    return count;
}

/* Folding changes lengths, so each start of the word is read to see how far it gets. */
static slice part_between(analyzer *reader, slice typed, size_t first, size_t last)
{
    char letters[LONGEST_WORD];
    size_t start = 0;
    size_t end = 0;

    for (size_t reached = 0; end < MINIMUM(typed.length, 4 * (size_t)LONGEST_WORD);) {
        size_t next = end + unicode_cluster_length(slice_after(typed, end));
        size_t count = copy_letters(letters, analyzer_word(reader, slice_first(typed, next)).plain);

        if (reached >= last && (count > reached || !ascii_is_letter(typed.data[end])))
            break;
        start = count <= first ? next : start;
        reached = count;
        end = next;
    }
    return slice_after(slice_first(typed, end), start);
}

slice word_find_part(analyzer *reader, slice typed, slice plain)
{
    char sought[LONGEST_WORD];
    char letters[LONGEST_WORD];
    size_t length = copy_letters(sought, plain);
    size_t count = copy_letters(letters, analyzer_word(reader, typed).plain);
    const char *found = length > 0 ? memmem(letters, count, sought, length) : NULL;

    if (found == NULL)
        return (slice){0};

    size_t first = (size_t)(found - letters);

    return part_between(reader, typed, first, first + length);
}

typedef struct name_marker {
    const name_query *query;
    arena *pool;
    VECTOR(mark) found;
} name_marker;

static void mark_name_word(void *context, slice typed, slice borrowed)
{
    name_marker *self = context;
    slice plain = arena_copy(self->pool, borrowed);
    bool is_spaced = unicode_script_kind(typed) == SCRIPT_SPACED;

    for (size_t at = 0; at < self->query->count; at++) {
        slice_list starts = self->query->words[at];
        slice part = {0};

        for (size_t i = 0; part.length == 0 && i < starts.count; i++) {
            if (!is_spaced || slice_starts_with(plain, starts.items[i]))
                part = word_find_part(self->query->reader, typed, starts.items[i]);
        }
        if (part.length > 0)
            VECTOR_PUSH(&self->found, (mark){part, (uint64_t)1 << at % WORD_BITS});
    }
}

mark_list name_marks(const name_query *query, slice name, arena *pool)
{
    name_marker self = {query, pool, .found = {0}};

    name_visit_words(query->reader, name, mark_name_word, &self);

    mark *items = ARENA_ARRAY(pool, mark, self.found.count);

    for (size_t i = 0; i < self.found.count; i++)
        items[i] = self.found.items[i];
    free(self.found.items);
    return marks_merge(items, self.found.count);
}

static size_t go_on(slice text, size_t at, size_t characters)
{
    for (; characters > 0 && at < text.length; characters--)
        at += unicode_cluster_length(slice_after(text, at));
    return at;
}

static size_t go_back(slice text, size_t at, size_t characters)
{
    for (; characters > 0 && at > 0;
         characters -= unicode_character_count(slice_first(slice_after(text, at), 1)))
        at--;
    return at;
}

/* Where the earliest of the best groups of marks starts. */
static size_t best_start(slice text, mark_list marks)
{
    size_t best = 0;
    int most = 0;

    for (size_t first = 0; first < marks.count; first++) {
        size_t start = (size_t)(marks.items[first].text.data - text.data);
        const char *end = text.data + go_on(text, start, SNIPPET_LENGTH - SNIPPET_LEAD);
        uint64_t words = marks.items[first].words;

        for (size_t i = first; i < marks.count && end_of(marks.items[i].text) <= end; i++)
            words |= marks.items[i].words;
        if (__builtin_popcountll(words) > most) {
            most = __builtin_popcountll(words);
            best = start;
        }
    }
    return best;
}

slice marks_snippet(slice text, mark_list marks)
{
    size_t match = best_start(text, marks);
    size_t start =
        MINIMUM(go_back(text, match, SNIPPET_LEAD), go_back(text, text.length, SNIPPET_LENGTH));
    size_t end = go_on(text, start, SNIPPET_LENGTH);
    size_t space = start;

    /* It starts and ends between words, where the script has spaces. */
    if (start > 0) {
        start = MINIMUM(go_on(text, start, 1), match);
        while (space < match && !ascii_is_space(text.data[space]))
            space++;
        start = space < match ? space : start;
    }
    for (space = end; end < text.length && space > match && space + LONGEST_CUT_WORD > end;
         space--) {
        if (ascii_is_space(text.data[space]))
            return slice_trim(slice_after(slice_first(text, space), start));
    }
    return slice_trim(slice_after(slice_first(text, end), start));
}
