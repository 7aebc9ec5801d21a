#include "search/channel_list.h"

#include "base/json_writer.h"
#include "search/parameter.h"
#include "search/reading.h"

static void write_channel(buffer *out, const channel *listed)
{
    currency_code code = currency_name(listed->currency);
    const char *tax = listed->includes_tax ? "true" : "false";

    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "name");
    json_write_string(out, listed->name);
    JSON_WRITE_KEY(out, "currency");
    if (listed->currency == CURRENCY_NONE)
        json_write_raw(out, SLICE("null"));
    else
        json_write_string(out, slice_of(code.letters));
    JSON_WRITE_KEY(out, "tax_included");
    json_write_raw(out, slice_of(listed->is_untaxed ? "null" : tax));
    json_write_close(out, '}');
}

static void write_channels(buffer *out, const reading *within)
{
    const rule_book *book = within->view->prices;
    slice own = reading_own_channel(within);

    json_write_open(out, '{');
    JSON_WRITE_KEY(out, "default");
    json_write_string(out, own.length > 0 ? own : SLICE(CHANNEL_DEFAULT));
    JSON_WRITE_KEY(out, "channels");
    json_write_open(out, '[');
    for (size_t i = 0; i < rule_book_channel_count(book); i++) {
        if (reading_reaches(within, rule_book_channel(book, i)))
            write_channel(out, rule_book_channel(book, i));
    }
    json_write_close(out, ']');
    json_write_close(out, '}');
}

status search_list_channels(buffer *out, search_service *service, const read_request *request,
                            error *err)
{
    static const search_parameter known[] = {{0}};
    reading within;
    status result = reading_begin(&within, service, request, err);

    if (result == STATUS_OK &&
        (result = parameters_check(request->parameters, known, err)) == STATUS_OK)
        write_channels(out, &within);
    reading_end(&within);
    return result;
}
