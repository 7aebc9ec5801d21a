/* The embedded engine: one generation of segments, searched in place. */
#ifndef AISLE_INDEX_EMBEDDED_H
#define AISLE_INDEX_EMBEDDED_H

#include "feed/stored_offers.h"
#include "index/popularity_patch.h"
#include "query/engine.h"

/* Maps the files and reads none of them through. `earlier`, unless NULL, is another embedded engine
 * of the catalog, with which segments are shared. The caller releases *out, NULL after a failure.
 */
status embedded_open(engine **out, const char *folder, file_name generation_name,
                     const engine *earlier, error *err);

/* The same for an engine that has the tail of `offers` up to a later position than `earlier` has.
 */
status embedded_advance(engine **out, const engine *earlier, const stored_offers *offers,
                        int64_t position, error *err);

/* Takes over a generation that was made in memory. `earlier` is NULL, or the engine whose
 * generation it was copied from. The caller releases the result. */
engine *embedded_adopt(generation index, const engine *earlier);

/* Replaces *held with an engine that adds these scores, or with NULL none, to its offers'
 * popularity. So do the engines that are opened or advanced from that. */
void embedded_use_scores(engine **held, popularity_scores *scores);

/* Does now what the first searches would have to do with its scores. */
void embedded_prepare_scores(engine *base);

/* The commonest spelling of the value with that key. False if no offer has had it lately. */
bool embedded_find_spelling(slice *out, engine *base, field which, slice key, arena *pool);

const generation *embedded_generation(const engine *self);

#endif
