#include "text/grammar.h"

/* The plurals that English spells with another letter than their singular, as stems. */
static const char *const english_stems[][2] = {
    {"shelv", "shelf"}, {"knive", "knife"}, {"scarv", "scarf"}, {"loav", "loaf"}, {"halv", "half"},
};

/* German nouns whose ending is their own, and without it would be ice or rice. */
static const char *const german_stems[][2] = {
    {"eisen", "eisen"},
    {"eisens", "eisen"},
    {"reise", "reise"},
    {"reisen", "reise"},
};

static const char *const english_numbers[] = {"one",  "two", "three",  "four",
                                              "five", "six", "seven",  "eight",
                                              "nine", "ten", "eleven", "twelve"};

typedef struct language_entry {
    const char *codes;
    const char *stemmer;
    language_habits habits;
    const char *fillers;
    const char *ands;
    const char *fors;
    const char *colours; /* needed only where they follow a noun that comes last */
    const char *sets;    /* a `Drill Kit` is a drill, so these count as colours do */
} language_entry;

/* Titles in every language borrow from the first. */
static const language_entry languages[] = {
    {"en", .fillers = "a an the of in on to at by from", .ands = "and or",
     .fors = "for with without fits compatible",
     .colours = "black white grey gray silver gold red green blue yellow brown pink purple beige",
     .sets = "kit kits set sets combo bundle"},
    {"de", .habits = {.compounds = true, .umlauts_as_e = true},
     .fillers = "der die das ein eine aus von im in zum zur", .ands = "und oder",
     .fors = "für fuer mit ohne passend",
     .colours = "schwarz weiss grau silber rot grün blau gelb braun"},
    {"nl", .habits = {.compounds = true}, .fillers = "de het een van", .ands = "en",
     .fors = "voor met"},
    {"sv", .habits = {.compounds = true}, .fillers = "av", .ands = "och", .fors = "för till med"},
    {"da", .habits = {.compounds = true}, .fillers = "af", .ands = "og", .fors = "til med"},
    {"no nb nn", "no", {.compounds = true}, .fillers = "av", .ands = "og", .fors = "til med"},
    {"fi", .habits = {.compounds = true}, .ands = "ja"},
    {"fr", .habits = {.head_first = true}, .fillers = "le la les un une de du des en à",
     .ands = "et ou", .fors = "pour avec"},
    {"es", .habits = {.head_first = true}, .fillers = "el la los las un una de del en", .ands = "y",
     .fors = "para con"},
    {"it", .habits = {.head_first = true}, .fillers = "il lo la le un una di da del", .ands = "e",
     .fors = "per con"},
    {"pt", .habits = {.head_first = true}, .fillers = "o os as um uma de do da em", .ands = "e",
     .fors = "para com"},
    {"pl", .habits = {.head_first = true}, .ands = "i", .fors = "do dla na z"},
    {"cs sk", .habits = {.head_first = true}, .fors = "pre na k"},
    {"ru uk", .habits = {.head_first = true}, .fillers = "из в", .ands = "и", .fors = "для с на"},
    {"tr az",
     "tr",
     {.overstems = true, .dotless_i = true},
     .fillers = "için ile",
     .ands = "ve",
     .colours = "siyah beyaz gri kırmızı yeşil mavi sarı"},
    {"id ms",
     "id",
     {.head_first = true, .overstems = true},
     .fillers = "yang di dari",
     .ands = "dan atau",
     .fors = "untuk dengan"},
    {"vi", .habits = {.head_first = true}, .fillers = "của", .ands = "và", .fors = "cho kèm"},
    {"th", .habits = {.head_first = true}, .ands = "และ", .fors = "สําหรับ พร้อม"},
    {"zh", .habits = {.simplifies_han = true}, .fillers = "的", .fors = "适用 适用于 適用"},
    {"ja", .fillers = "の"},
};

static void add_words(grammar *self, const char *words, word_class kind)
{
    for (slice rest = slice_of(words), word; slice_split(&word, &rest, ' ');) {
        if (string_table_add(&self->words, word) == self->classes.count)
            VECTOR_PUSH(&self->classes, (uint8_t)kind);
    }
}

static const language_entry *find_language(const char *code)
{
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        for (slice rest = slice_of(languages[i].codes), known; slice_split(&known, &rest, ' ');) {
            if (slice_is(known, code))
                return &languages[i];
        }
    }
    return NULL;
}

void grammar_open(grammar *out, const char *language_code)
{
    const language_entry *own = find_language(language_code);

    *out = (grammar){.stemmer = language_code, .is_english = own == languages};
    if (own != NULL) {
        out->habits = own->habits;
        out->stemmer = own->stemmer != NULL ? own->stemmer : language_code;
        add_words(out, own->fillers, WORD_FILLER);
        add_words(out, own->ands, WORD_AND);
        add_words(out, own->fors, WORD_FOR);
        add_words(out, own->colours, WORD_COLOUR);
        add_words(out, own->sets, WORD_COLOUR);
    }
    add_words(out, languages[0].fors, WORD_FOR);
    add_words(out, languages[0].colours, WORD_COLOUR);
}

void grammar_close(grammar *self)
{
    string_table_free(&self->words);
    free(self->classes.items);
}

word_class grammar_classify(const grammar *self, slice form)
{
    uint32_t number;

    return string_table_find(&number, &self->words, form) ? self->classes.items[number]
                                                          : WORD_PLAIN;
}

slice grammar_mend_stem(const grammar *self, slice stem)
{
    for (size_t i = 0; self->is_english && i < COUNT_OF(english_stems); i++) {
        if (stem.data[0] == english_stems[i][0][0] && slice_is(stem, english_stems[i][0]))
            return slice_of(english_stems[i][1]);
    }
    return stem;
}

slice grammar_own_stem(const grammar *self, slice plain)
{
    for (size_t i = 0; self->habits.umlauts_as_e && i < COUNT_OF(german_stems); i++) {
        if (slice_is(plain, german_stems[i][0]))
            return slice_of(german_stems[i][1]);
    }
    return SLICE("");
}

const char *grammar_number_word(const grammar *self, size_t number)
{
    return self->is_english && number > 0 && number <= COUNT_OF(english_numbers)
               ? english_numbers[number - 1]
               : NULL;
}

const char *grammar_fraction(const grammar *self, slice plain)
{
    if (self->is_english && slice_is(plain, "half"))
        return "1/2";
    return self->is_english && slice_is(plain, "quarter") ? "1/4" : NULL;
}
