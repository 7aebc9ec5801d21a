/* What a catalog holds, in the words of text that a person reads. */
#ifndef AISLE_MODEL_ITEM_NOUN_H
#define AISLE_MODEL_ITEM_NOUN_H

#include <stdbool.h>

typedef struct item_noun {
    const char *one;
    const char *many;
    const char *heading;
    const char *readers; /* who is served them, to start a sentence */
    const char *group;   /* what a cluster holds as one document */
} item_noun;

static inline item_noun item_noun_of(bool is_records)
{
    return is_records ? (item_noun){"record", "records", "Records", "Searches", "record"}
                      : (item_noun){"offer", "offers", "Offers", "Shoppers", "product"};
}

#endif
