/* Turns text into the terms that are indexed and searched. Text is cut into tokens, which is cheap,
 * and each is then read, which an indexer does only once for each spelling. */
#ifndef AISLE_TEXT_ANALYZER_H
#define AISLE_TEXT_ANALYZER_H

#include "text/grammar.h"

enum { TOKEN_MAX_WORDS = 12 };

/* Starts a term that says too little to be found by a word that merely looks the same. */
#define UNSURE_MARK "~"

/* A word, or several that belong together: `Wi-Fi`, `KX.410-07`, `4 ft. x 8 ft`. Its text alone
 * decides how it reads. */
typedef struct text_token {
    slice text;
    const slice *pieces;
    uint32_t piece_count; /* zero for a bridge: the two characters at a break in unspaced text */
} text_token;

typedef struct token_list {
    const text_token *items;
    size_t count;
} token_list;

typedef struct token_word {
    slice typed;
    slice form;  /* folded */
    slice plain; /* and without marks */
    slice term;  /* and stemmed; for a measure, its number with its unit */
    word_class kind;
} token_word;

/* What else a token is found by. */
typedef enum alias_kind {
    ALIAS_FORM,      /* the word with its marks, then with its ending, where those tell */
    ALIAS_NUMBER,    /* of a measure */
    ALIAS_UNIT,      /* as a word */
    ALIAS_SIZE,      /* two sides without their units: `4x8` */
    ALIAS_WHOLE,     /* the 40 of `40 3/4`, which may be two numbers */
    ALIAS_FRACTION,  /* and its fraction, after UNSURE_MARK */
    ALIAS_JOINED,    /* all the token, without punctuation */
    ALIAS_SIGNED,    /* with the signs that follow: `c++` */
    ALIAS_PART,      /* a run of letters or of digits in a code */
    ALIAS_PAIR,      /* two such runs */
    ALIAS_BIGRAM,    /* of unspaced text, whose words ICU can only guess */
    ALIAS_CHARACTER, /* an ideograph, which is a word by itself too */
} alias_kind;

typedef struct token_alias {
    slice term;
    alias_kind kind;
    uint8_t last_word;  /* of those that it takes in */
    bool only_in_names; /* it is not worth indexing in descriptions */
} token_alias;

typedef struct token_reading {
    const token_word *words;
    size_t word_count;
    const token_alias *aliases;
    size_t alias_count;
} token_reading;

/* One thread per analyzer. */
typedef struct analyzer analyzer;

/* A language without a Snowball stemmer keeps its words whole. */
analyzer *analyzer_new(const char *language_code);
void analyzer_free(analyzer *self);

language_habits analyzer_habits(const analyzer *self);
const grammar *analyzer_grammar(const analyzer *self);

/* The tokens point into `text`. The list is borrowed until the next split. */
token_list analyzer_split(analyzer *self, slice text);

/* What these three give is borrowed until the next call of any of them. A word that folds to
 * nothing is left out. */
token_reading analyzer_read(analyzer *self, const text_token *which);

/* The text as one word, whatever is in it. */
token_word analyzer_word(analyzer *self, slice text);

/* The term of the text's letters and digits alone. Empty if they are too few digits to tell from
 * another number. */
slice analyzer_join(analyzer *self, slice text);

#endif
