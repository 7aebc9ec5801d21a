#include "algolia/paging.h"

#include "base/json_writer.h"
#include "search/parameter.h"
#include "search/search_request.h"

static bool is_too_deep(const paging *self)
{
    return self->offset > SEARCH_MOST_OFFSET;
}

status paging_read(paging *out, engine_query *search, json_object *query, error *err)
{
    status result;

    *out = (paging){SEARCH_DEFAULT_LIMIT, .is_by_offset = json_member(query, "offset") != NULL};
    if ((result = parameter_count(&out->size, query, "hitsPerPage", SEARCH_MOST_LIMIT, err)) !=
            STATUS_OK ||
        (result = parameter_count(&out->page, query, "page", INT32_MAX, err)) != STATUS_OK ||
        (result = parameter_count(&out->offset, query, "offset", INT32_MAX, err)) != STATUS_OK)
        return result;
    if (out->is_by_offset)
        result = parameter_count(&out->size, query, "length", SEARCH_MOST_LIMIT, err);
    else
        out->offset = out->page * out->size;

    /* A bookmark may lead there, and its page should still get its facets. */
    search->offset = is_too_deep(out) ? 0 : out->offset;
    search->limit = is_too_deep(out) ? 0 : out->size;
    return result;
}

static uint64_t count_pages(size_t size, uint64_t total)
{
    return size == 0 ? 0 : MINIMUM((total + size - 1) / size, SEARCH_MOST_OFFSET / size + 1);
}

void paging_write(buffer *out, const paging *self, uint64_t total)
{
    JSON_WRITE_KEY(out, "nbHits");
    json_write_integer(out, (int64_t)total);
    if (self->is_by_offset) {
        JSON_WRITE_KEY(out, "offset");
        json_write_integer(out, (int64_t)self->offset);
        JSON_WRITE_KEY(out, "length");
    } else {
        JSON_WRITE_KEY(out, "page");
        json_write_integer(out, (int64_t)self->page);
        JSON_WRITE_KEY(out, "nbPages");
        json_write_integer(out, (int64_t)count_pages(self->size, total));
        JSON_WRITE_KEY(out, "hitsPerPage");
    }
    json_write_integer(out, (int64_t)self->size);
    if (is_too_deep(self)) {
        JSON_WRITE_KEY(out, "message");
        buffer_printf(out, "\"at most %d hits can be skipped; narrow the search\"",
                      SEARCH_MOST_OFFSET);
    }
}
