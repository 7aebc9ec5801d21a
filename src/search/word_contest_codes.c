/* What else a word with a digit may have been meant to be. */
#include "search/word_contest.h"

enum { SHORTEST_MODEL = 5, LONGEST_SUFFIX = 4, LONGEST_UNIT = 4, SHORTEST_WORD = 3 };

static bool is_times(slice typed, size_t at)
{
    return at > 0 && at + 1 < typed.length && ascii_lower(typed.data[at]) == 'x' &&
           ascii_is_digit(typed.data[at - 1]) && ascii_is_digit(typed.data[at + 1]);
}

static bool starts_run(slice typed, size_t at)
{
    return ascii_is_letter(typed.data[at - 1])
               ? ascii_is_digit(typed.data[at])
               : ascii_is_digit(typed.data[at - 1]) && ascii_is_letter(typed.data[at]);
}

/* `mark7` is `mark 7`, and `2x4stud` is `2x4 stud`. No digit is ever changed. */
static void enter_runs(word_contest *self)
{
    slice typed = self->typed->asked.typed;
    char *spaced = ARENA_ARRAY(&self->within->desk->pool, char, 2 * typed.length);
    size_t length = 0;

    for (size_t at = 0; at < typed.length; at++) {
        if (at > 0 && starts_run(typed, at) && !is_times(typed, at) && !is_times(typed, at - 1))
            spaced[length++] = ' ';
        spaced[length++] = typed.data[at];
    }
    if (length > typed.length)
        word_contest_enter(self, (slice){spaced, length}, "split", 1, PROOF_NONE);
}

/* `18vdrill` is `18v drill`. */
static void enter_units(word_contest *self)
{
    slice typed = self->typed->asked.typed;
    size_t start = typed.length;

    while (start > 0 && ascii_is_letter(typed.data[start - 1]))
        start--;
    for (size_t cut = start + 1; ascii_is_digit(typed.data[0]) && cut <= start + LONGEST_UNIT &&
                                 cut + SHORTEST_WORD <= typed.length;
         cut++)
        word_contest_enter(self,
                           slice_of(arena_printf(&self->within->desk->pool, "%.*s %.*s",
                                                 SLICE_ARGUMENTS(slice_first(typed, cut)),
                                                 SLICE_ARGUMENTS(slice_after(typed, cut)))),
                           "split", 1, PROOF_NONE);
}

/* `AB100C9` is most like the other kinds of `AB100`. A number is never cut short, so that `AB.10-9`
 * does not find `AB.10-8`. */
static void enter_models(word_contest *self)
{
    slice typed = self->typed->asked.typed;

    for (size_t end = typed.length - 1; self->best.text.length == 0 && end >= SHORTEST_MODEL &&
                                        end + LONGEST_SUFFIX >= typed.length;
         end--) {
        slice model = slice_first(typed, end);
        bool is_mark =
            strchr("-./_", typed.data[end]) != NULL && end + 1 < typed.length &&
            (ascii_is_letter(typed.data[end + 1]) || ascii_is_letter(typed.data[end - 1]));

        if ((is_mark || starts_run(typed, end)) &&
            analyzer_word(reading_analyzer(self->within), model).kind == WORD_CODE)
            word_contest_enter(self, model, HOW_FEWER_WORDS, 1, PROOF_NONE);
    }
}

void word_contest_enter_codes(word_contest *self)
{
    enter_runs(self);
    enter_units(self);
    if (self->within->view->settings->text.drops_words && self->typed->offers == 0)
        enter_models(self);
}
