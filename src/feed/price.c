#include "feed/price.h"

#include "feed/byte_scan.h"
#include "feed/characters.h"
#include "feed/number.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

enum { CODE_LENGTH = 3 };

struct currency_sign {
    const char *sign;
    const char *codes; /* with spaces */
};

static const currency_sign signs[] = {
    {"€", "EUR"},
    {"$", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP CUP BSD BBD BZD BMD BND FJD "
          "GYD JMD KYD LRD NAD SBD SRD TTD XCD MOP"},
    {"£", "GBP"},
    {"¥", "JPY CNY"},
    {"￥", "JPY CNY"},
    {"kr", "SEK NOK DKK ISK"},
    {"Rs", "INR PKR LKR NPR MUR"},
    {"₨", "INR PKR LKR NPR MUR"},
    {"Fr", "CHF XOF XAF XPF"},
    {"lei", "RON MDL"},
    {"руб", "RUB BYN"},
    {"р", "RUB BYN"},
    {"元", "CNY TWD HKD"},
    {"C$", "CAD NIO"},
    {"DH", "MAD AED"},
    {"euro", "EUR"},
    {"euros", "EUR"},
    {"US$", "USD"},
    {"US $", "USD"},
    {"CA$", "CAD"},
    {"A$", "AUD"},
    {"AU$", "AUD"},
    {"NZ$", "NZD"},
    {"S$", "SGD"},
    {"HK$", "HKD"},
    {"NT$", "TWD"},
    {"MX$", "MXN"},
    {"R$", "BRL"},
    {"E£", "EGP"},
    {"TL", "TRY"},
    {"₺", "TRY"},
    {"Rp", "IDR"},
    {"RM", "MYR"},
    {"zł", "PLN"},
    {"zl", "PLN"},
    {"Kč", "CZK"},
    {"Kc", "CZK"},
    {"Ft", "HUF"},
    {"₽", "RUB"},
    {"₴", "UAH"},
    {"грн", "UAH"},
    {"лв", "BGN"},
    {"₸", "KZT"},
    {"₹", "INR"},
    {"₩", "KRW"},
    {"원", "KRW"},
    {"円", "JPY"},
    {"RMB", "CNY"},
    {"₫", "VND"},
    {"đ", "VND"},
    {"VNĐ", "VND"},
    {"฿", "THB"},
    {"บาท", "THB"},
    {"₱", "PHP"},
    {"₪", "ILS"},
    {"₦", "NGN"},
    {"₾", "GEL"},
    {"₼", "AZN"},
    {"DT", "TND"},
    {"S/", "PEN"},
    {"R", "ZAR"},
    {"KSh", "KES"},
    {"SFr", "CHF"},
    {"RUR", "RUB"}, /* withdrawn in 1998, and still what Russian feeds say */
};

bool currency_sign_fits(const currency_sign *sign, currency unit)
{
    return unit != CURRENCY_NONE && strstr(sign->codes, currency_name(unit).letters) != NULL;
}

static bool identify(currency_mention *out, slice text)
{
    *out = (currency_mention){.unit = currency_parse(text)};
    if (out->unit != CURRENCY_NONE && !slice_is_ignoring_case(text, "RUR"))
        return true;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!slice_is_ignoring_case(text, signs[i].sign))
            continue;
        if (strlen(signs[i].codes) == CODE_LENGTH)
            out->unit = currency_parse(slice_of(signs[i].codes));
        else
            out->sign = &signs[i];
        return true;
    }
    return false;
}

static bool add_mention(currency_mention *mention, slice text)
{
    currency_mention added;

    if (!identify(&added, text))
        return false;
    if (added.sign != NULL)
        mention->sign = added.sign;
    else if (mention->unit != CURRENCY_NONE && mention->unit != added.unit)
        return false;
    else
        mention->unit = added.unit;
    return true;
}

bool currency_mention_read(currency_mention *mention, slice text)
{
    text = characters_trim(text);
    if (text.length > 1 && text.data[text.length - 1] == '.')
        text.length--;
    if (text.length == 0 || add_mention(mention, text))
        return true;

    /* A code and then a sign, as in `USD $`. */
    slice code = slice_first(text, CODE_LENGTH);

    return currency_parse(code) != CURRENCY_NONE && add_mention(mention, code) &&
           add_mention(mention, characters_trim(slice_after(text, CODE_LENGTH)));
}

bool currency_is_priced_whole(currency unit)
{
    return currency_decimals(unit) == 0 || unit == currency_parse(SLICE("IDR"));
}

/* From the first digit, in any script, to the last. */
static bool find_digits(size_t *start, size_t *end, slice text)
{
    *start = 0;
    *end = 0;
    for (size_t at = 0; at < text.length;) {
        size_t before = at;
        UChar32 character;

        U8_NEXT(text.data, at, text.length, character);
        if (character < 0x80 ? !ascii_is_digit((char)character) : !u_isdigit(character))
            continue;
        if (*end == 0)
            *start = before;
        *end = at;
    }
    return *end > 0;
}

/* `49,-` is a whole amount. */
static slice without_dash(slice suffix)
{
    static const char *const dashes[] = {",--", ".--", ",-", ".-", ":-", "/-", ",–", ".–"};

    if (suffix.length == 0 || suffix.data[0] == ' ')
        return suffix;
    for (size_t i = 0; i < COUNT_OF(dashes); i++) {
        if (slice_starts_with(suffix, slice_of(dashes[i])))
            return slice_after(suffix, strlen(dashes[i]));
    }
    return suffix;
}

/* `19.99` and `19.99 EUR`, which nearly all are. */
static bool read_plain(written_price *out, slice text)
{
    bool has_code =
        text.length > CODE_LENGTH + 1 && text.data[text.length - CODE_LENGTH - 1] == ' ';
    slice number = slice_first(text, has_code ? text.length - CODE_LENGTH - 1 : text.length);
    slice code = slice_after(text, number.length + 1);
    currency unit =
        has_code && !slice_is_ignoring_case(code, "RUR") ? currency_parse(code) : CURRENCY_NONE;

    if (number.length <= strlen(".99") || number.data[number.length - strlen(".99")] != '.' ||
        (has_code && unit == CURRENCY_NONE) || !amount_parse(&out->value, number))
        return false;
    out->mention.unit = unit;
    out->clue.shown = NOTATION_DECIMAL_POINT;
    return true;
}

bool price_split(price_parts *out, slice text)
{
    size_t start;
    size_t end;

    if (!find_digits(&start, &end, text))
        return false;
    /* The point of `$.99` belongs to the number, and that of `Rs.99` to the currency. */
    if (start > 0 && (text.data[start - 1] == '.' || text.data[start - 1] == ',') &&
        (start == 1 || !ascii_is_letter(text.data[start - 2])))
        start--;
    *out = (price_parts){slice_first(text, start), slice_between(text, start, end),
                         without_dash(slice_after(text, end))};
    return true;
}

bool price_read(written_price *out, slice text, notation assumed)
{
    price_parts parts;
    decimal value;

    *out = (written_price){0};
    if (read_plain(out, text))
        return true;
    if (!price_split(&parts, text) || !number_read(&value, parts.number, assumed))
        return false;
    out->clue = value.clue;
    out->as_thousands = value.as_thousands;
    return number_to_amount(&out->value, &value) &&
           currency_mention_read(&out->mention, parts.before) &&
           currency_mention_read(&out->mention, parts.after);
}
