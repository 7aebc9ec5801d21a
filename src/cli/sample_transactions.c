#include "cli/sample_transactions.h"

#include "base/clock.h"
#include "cli/sample_stores.h"
#include "model/moment.h"
#include "model/money.h"

enum {
    DAYS = 90,
    PAYMENTS = 5000,
    FIRST_NUMBER = 100001,
    LEAST_EUROS = 8,
    SPREAD_EUROS = 400,
    MOST_DAYS_TO_REFUND = 14,
    REFUNDED_PERCENT = 7,
    IN_STORE_PERCENT = 35, /* of those in euros */
};

/* Both tables have the commonest first. */
static const struct {
    const char *code;
    unsigned minor_units_per_euro;
} currencies[] = {{"EUR", 100}, {"USD", 110}, {"GBP", 85}, {"JPY", 165}, {"KWD", 338}};

static const struct {
    const char *name;
    unsigned declined_percent;
} methods[] = {{"card", 9}, {"wallet", 4}, {"bank_transfer", 2}, {"invoice", 14}};

typedef struct payment {
    unsigned number;
    int64_t time;
    amount paid;
    currency unit;
    const char *method;
    const char *status;
    const char *store; /* empty online */
} payment;

static void write_row(buffer *out, const payment *made, bool is_refund)
{
    buffer_printf(out, "T%u%s,%s,%s", made->number, is_refund ? "-R" : "",
                  is_refund ? "refund" : "payment", is_refund ? "-" : "");
    amount_write(out, made->paid, currency_decimals(made->unit));
    buffer_printf(out, ",%s,%s,%s,%s,", currency_name(made->unit).letters, made->status,
                  made->method, made->store);
    moment_write(out, moment_make(made->time, MOMENT_INSTANT));
    buffer_append_byte(out, '\n');
}

static void choose_money(payment *made, sample_random *dice)
{
    unsigned which = sample_skewed(dice, COUNT_OF(currencies));
    size_t rate = currencies[which].minor_units_per_euro;
    amount step = AMOUNT_UNIT;

    made->unit = currency_parse(slice_of(currencies[which].code));
    for (int i = 0; i < currency_decimals(made->unit); i++)
        step /= 10;
    made->paid = step * (amount)(LEAST_EUROS * rate + sample_skewed(dice, SPREAD_EUROS * rate));
    if (which == 0 && sample_chance(dice, IN_STORE_PERCENT))
        made->store = sample_stores_choose(dice);
}

void sample_transactions_write(buffer *out)
{
    const int64_t now = clock_now();
    sample_random dice = {0};

    buffer_append_string(out, "id,type,amount,currency,status,method,store,created_at\n");
    for (unsigned i = 0; i < PAYMENTS; i++) {
        unsigned method = sample_skewed(&dice, COUNT_OF(methods));
        bool is_declined = sample_chance(&dice, methods[method].declined_percent);
        payment made = {FIRST_NUMBER + i, .method = methods[method].name,
                        .status = is_declined ? "declined" : "settled", .store = ""};

        made.time = now - sample_below(&dice, (size_t)DAYS * SECONDS_PER_DAY);
        choose_money(&made, &dice);
        write_row(out, &made, false);
        made.time += sample_between(&dice, SECONDS_PER_HOUR, MOST_DAYS_TO_REFUND * SECONDS_PER_DAY);
        if (sample_chance(&dice, REFUNDED_PERCENT) && !is_declined && made.time < now)
            write_row(out, &made, true);
    }
}
