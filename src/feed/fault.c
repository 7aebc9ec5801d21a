#include "feed/fault.h"

static const struct {
    const char *reason;
    const char *summary;
} wordings[FAULT_COUNT] = {
    [FAULT_EXTRA_CELLS] = {"is past the last column; put quotes around cells that hold the "
                           "separator",
                           "with more cells than the header"},
    [FAULT_WRONG_WIDTH] = {"has not one cell for each column; take line breaks and separators out "
                           "of the table's values",
                           "with too few or too many cells"},
    [FAULT_BAD_JSON] = {"is not a valid JSON object; correct it", "of invalid JSON"},
    [FAULT_BAD_XML] = {"breaks the XML; close the record's tags, or put its HTML inside CDATA",
                       "of invalid XML"},
    [FAULT_HUGE_INTEGER] = {"holds a whole number of over 64 bits; write it as a string",
                            "with a number of over 64 bits"},
    [FAULT_TOO_MANY_VALUES] =
        {"has over 2,000 values or 1 MiB with all that is added to it; leave some out",
         "with too many values"},
    [FAULT_NO_JOIN] = {"has no value to join on; give it one", "without a value to join on"},
    [FAULT_NO_ID] = {"is missing; give the row an id, a sku or a gtin", "without an id"},
    [FAULT_NO_TITLE] = {"is missing; give the row a title", "without a title"},
    [FAULT_BAD_PRICE] = {"is not an amount; write it like 19.99 or 19.99 EUR, or leave it empty",
                         "with an unreadable price"},
    [FAULT_BAD_CURRENCY] = {"is unknown or differs from the price's; give one ISO 4217 code",
                            "with an unusable currency"},
    [FAULT_FOREIGN_SIGN] = {"has the sign of another currency; say which with --currency",
                            "with the sign of another currency"},
    [FAULT_DEEP_CATEGORY] = {"has over 16 levels; shorten the path", "with too deep a category"},
    [FAULT_NO_RECORD_ID] = {"is missing; give the row one", "with an empty id"},
    [FAULT_FOOTER] = {"looks like a table's total or its end, and no record; remove the row",
                      "of totals"},
    [FAULT_NO_CURRENCY] = {"is no currency's code, or not the amount's; write it like EUR",
                           "with a wrong currency"},
    [FAULT_NO_MONEY] = {"is not money; write it like -19.99 or 19.99 EUR, or leave it empty",
                        "with unreadable money"},
    [FAULT_MONEY_CURRENCY] = {"is in another currency than its row names; correct one of them",
                              "with money in another currency"},
    [FAULT_MONEY_SIGN] =
        {"has a sign that several currencies share; say which with --currency, or in the row",
         "with money of an unclear currency"},
    [FAULT_NO_NUMBER] = {"is not a number; write it like -12.5, or leave it empty",
                         "with text in place of a number"},
    [FAULT_NO_INTEGER] = {"is not a whole number; correct it, or declare the field as a number",
                          "with a fraction in place of an integer"},
    [FAULT_TOO_MANY_DIGITS] =
        {"has over 18 digits before or after its point; round it, or declare the field as text",
         "with too many digits"},
    [FAULT_NO_TIME] = {"is not a time; write it like 2027-06-01T13:00:00Z, or leave it empty",
                       "with an unreadable time"},
    [FAULT_NO_BOOLEAN] = {"is neither true nor false; write one of those, or leave it empty",
                          "with an unreadable boolean"},
    [FAULT_NO_PLACE] =
        {"is not a place; give a latitude within 90 and a longitude within 180, as in 52.52,13.405",
         "with an unreadable place"},
    [FAULT_NO_PRICE] = {"is missing, so the offer has none; if a column holds it, use "
                        "--map price=COLUMN",
                        "without a price"},
    [FAULT_ZERO_PRICE] = {"counts as no price unless the source sets allow_free",
                          "with a price of zero"},
    [FAULT_ONLY_SALE_PRICE] = {"is the row's only price, so it is taken as the price, at all times",
                               "with only a sale price"},
    [FAULT_BAD_OTHER_PRICE] = {"is not an amount in the price's currency, so it is ignored",
                               "with an unreadable second price"},
    [FAULT_BAD_SALE_DATE] = {"cannot be read, so the sale is ignored; write dates like 2027-06-01, "
                             "and a period as start/end",
                             "with an unreadable sale date"},
    [FAULT_BAD_DATE] = {"is not a date, so it is dropped; write it like 2027-06-01",
                        "with an unreadable date"},
    [FAULT_BAD_NUMBER] = {"is not a number, so it is dropped", "with an unreadable number"},
    [FAULT_LONG_LOCATION] = {"names a store in over 255 bytes, so it is dropped",
                             "with a store name that is too long"},
    [FAULT_BAD_AVAILABILITY] = {"is unknown, so the offer counts as in stock unless its stock is "
                                "0; use in_stock, out_of_stock, preorder or backorder",
                                "with an unknown availability"},
    [FAULT_BAD_GTIN] = {"has the wrong length or check digit, so it is dropped",
                        "with an invalid gtin"},
    [FAULT_ROUNDED_GTIN] = {"was rounded by a spreadsheet, so it is dropped; format the column as "
                            "text",
                            "with a rounded gtin"},
    [FAULT_SHORT_LAST_ROW] = {"stops short of the last column; check that the file is not cut off",
                              "that may be cut off"},
    [FAULT_RUNAWAY_QUOTE] = {"opens a quote that would swallow the rows after it, so the quote is "
                             "kept as text; close or remove it",
                             "with a quote that is left open"},
    [FAULT_DUPLICATE] = {"is used again, and the later row wins:", "replaced by a later one"},
};

const char *fault_reason(fault kind)
{
    return wordings[kind].reason;
}

const char *fault_summary(fault kind)
{
    return wordings[kind].summary;
}
