#include "opensearch/offer_words.h"

/* Every offer brings new codes, so what is remembered has to be forgotten now and then. */
enum { MOST_REMEMBERED_BYTES = 16 * MIB };

static void start_afresh(offer_words *self)
{
    term_reader_free(self->terms);
    self->terms =
        term_reader_new(self->reader, self->layout->private_fields, &self->layout->schema);
}

offer_words *offer_words_new(const index_layout *layout)
{
    offer_words *self = NEW(offer_words);

    self->layout = layout_retain((index_layout *)layout);
    self->reader = analyzer_new(layout->language);
    start_afresh(self);
    return self;
}

void offer_words_free(offer_words *self)
{
    if (self == NULL)
        return;
    term_reader_free(self->terms);
    analyzer_free(self->reader);
    layout_release(self->layout);
    free(self);
}

offer_terms offer_words_read(offer_words *self, const offer *item)
{
    if (term_reader_bytes(self->terms) > MOST_REMEMBERED_BYTES)
        start_afresh(self);
    return term_reader_read(self->terms, item);
}
