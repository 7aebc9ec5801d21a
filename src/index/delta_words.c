#include "index/delta_words.h"

/* Every offer brings new codes, so what is remembered has to be forgotten now and then. */
enum { MOST_REMEMBERED_BYTES = 16 * MIB };

struct delta_words {
    manifest release; /* which the reader borrows from */
    analyzer *words;
    term_reader *reader;
};

term_reader *delta_words_start(delta_words **held, const manifest *release)
{
    if (*held != NULL && term_reader_bytes((*held)->reader) <= MOST_REMEMBERED_BYTES) {
        term_reader_reuse((*held)->reader);
        return (*held)->reader;
    }
    delta_words_free(*held);

    delta_words *self = *held = NEW(delta_words);

    manifest_copy(&self->release, release);
    self->words = analyzer_new(self->release.language);
    self->reader =
        term_reader_new(self->words, self->release.private_fields, &self->release.schema);
    return self->reader;
}

void delta_words_free(delta_words *self)
{
    if (self == NULL)
        return;
    term_reader_free(self->reader);
    analyzer_free(self->words);
    manifest_free(&self->release);
    free(self);
}
