/* The end of a build: a filled index is brought up to date, verified and put live. */
#ifndef AISLE_PUBLISHING_INDEX_LAUNCH_H
#define AISLE_PUBLISHING_INDEX_LAUNCH_H

#include "publishing/build_site.h"

/* The report may then hold a later view. The alias moves only if all before that went well. */
status index_launch(build_site *site, error *err);

/* Deletes those of our listed indexes that are unfinished, but for the chosen one, and those that
 * are too old to keep. What cannot be deleted now is left for the next build. */
void index_prune(build_site *site);

#endif
