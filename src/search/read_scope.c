#include "search/read_scope.h"

status read_scope_compile(read_scope *self, const field_schema *schema, arena *pool, error *err)
{
    filter terms[] = {FILTER_EVERYTHING, FILTER_EVERYTHING};
    status result = filter_parse_in(&terms[1], self->forced, schema, pool, err);

    if (result == STATUS_OK && self->sources.count > 0)
        result = filter_any_of(&terms[0], field_builtin(FIELD_SOURCE), self->sources, pool, err);
    if (result != STATUS_OK)
        terms[0] = terms[1] = FILTER_NOTHING;
    self->offers = filter_all_of(terms, COUNT_OF(terms), pool);
    return result;
}
