/* A lexicon as bytes, for another process. Each word is `plain 0 form 0 named 0`, without the form
 * where it is the same, and with the count in digits. */
#ifndef AISLE_TEXT_LEXICON_PACK_H
#define AISLE_TEXT_LEXICON_PACK_H

#include "text/lexicon.h"

void lexicon_pack(buffer *out, const lexicon *words);

/* It stops at a word that is damaged. The caller releases the result. */
lexicon *lexicon_unpack(slice bytes);

#endif
