#include "search/suggester.h"

#include "search/query_choices.h"
#include "search/rule_firing.h"
#include "search/steering.h"

void trial_begin(reading *out, const reading *original)
{
    reading_fork(out, original);
    out->prices = original->prices;
}

void trial_end(reading *trial)
{
    trial->prices = NULL;
    reading_end(trial);
}

filter suggester_condition(const suggester *self, slice text)
{
    arena *pool = &self->within->desk->pool;
    search_request typed = self->plain;

    typed.text = text;

    fired_rules fired = typed.is_steered ? rules_fire(self->within, &typed) : (fired_rules){0};
    filter *terms = ARENA_ARRAY(pool, filter, fired.count + 1);
    size_t count = 0;

    terms[count++] = typed.query.condition;
    for (size_t i = 0; i < fired.count; i++) {
        if (fired.items[i].matched.length == 0)
            terms[count++] = fired.items[i].rule->does.condition;
    }

    filter all = filter_all_of(terms, count, pool);

    /* Only a term of these fields could be ignored, and others are faster as they are. */
    for (size_t i = 0; i < all.count; i++) {
        if (filter_mentions_only(&all.operands[i], field_builtin(FIELD_BRAND)) ||
            filter_mentions_only(&all.operands[i], field_builtin(FIELD_CATEGORIES)))
            all.operands[i] =
                filter_and_fixed(FILTER_EVERYTHING, all.operands[i], pool).operands[0];
    }
    return all;
}

static status count_in(uint64_t *out, reading *trial, const search_request *asked, error *err)
{
    search_request request = *asked;
    engine_result found = {0};
    status result = steering_run(&found, trial, &request, err);
    const char *reason = request.relaxed.reason;

    *out = found.total;
    if (result != STATUS_OK || *out == 0 || reason == NULL || strcmp(reason, HOW_JOINED) == 0)
        return result;
    request = *asked;
    request.options.may_relax = false;
    result = steering_run(&found, trial, &request, err);
    *out = found.total > 0 ? *out : 0;
    return result;
}

status suggester_count(uint64_t *out, const suggester *self, slice text, filter also, error *err)
{
    search_request request = self->plain;
    const filter terms[] = {request.query.condition, also};
    reading trial;

    *out = 0;
    trial_begin(&trial, self->within);
    request.text = text;
    request.query.condition = filter_all_of(terms, COUNT_OF(terms), &trial.desk->pool);

    status result =
        search_text_fits(&trial, text) ? count_in(out, &trial, &request, err) : STATUS_OK;

    trial_end(&trial);
    return result;
}
