/* Tells what words a search's matches have, for completions. */
#ifndef AISLE_INDEX_MATCH_SURVEY_H
#define AISLE_INDEX_MATCH_SURVEY_H

#include "index/search.h"

/* Every segment has been searched. */
survey_result match_survey(const search *self, const survey_request *asked);

#endif
