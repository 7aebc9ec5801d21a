#include "cli/sample_stores.h"

#include "base/memory.h"

enum { CARRIED_PERCENT = 55, MOST_ON_SHELF = 8 };

/* The busiest first. */
static const struct {
    const char *id;
    const char *city;
    const char *position;
    bool has_pickup;
} stores[] = {
    {"berlin", "Berlin", "52.520,13.405", true},
    {"hamburg", "Hamburg", "53.551,9.994", true},
    {"munich", "Munich", "48.137,11.575", true},
    {"cologne", "Cologne", "50.938,6.960", true},
    {"frankfurt", "Frankfurt", "50.111,8.682", true},
    {"stuttgart", "Stuttgart", "48.776,9.183", false},
    {"leipzig", "Leipzig", "51.340,12.375", true},
    {"dresden", "Dresden", "51.050,13.738", false},
    {"hanover", "Hanover", "52.376,9.732", true},
    {"nuremberg", "Nuremberg", "49.452,11.077", false},
    {"bremen", "Bremen", "53.079,8.802", true},
    {"potsdam", "Potsdam", "52.391,13.065", false},
};

void sample_stores_write(buffer *out)
{
    buffer_append_string(out, "id,city,position,pickup\n");
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        buffer_printf(out, "%s,%s,\"%s\",%s\n", stores[i].id, stores[i].city, stores[i].position,
                      stores[i].has_pickup ? "true" : "false");
}

const char *sample_stores_choose(sample_random *dice)
{
    return stores[sample_skewed(dice, COUNT_OF(stores))].id;
}

void sample_stores_deal_stock(buffer *out, sample_random *dice, unsigned stock)
{
    for (size_t i = 0; i < COUNT_OF(stores) && stock > 0; i++) {
        if (!sample_chance(dice, CARRIED_PERCENT))
            continue;

        unsigned count = sample_between(dice, 0, MINIMUM(stock, MOST_ON_SHELF));

        buffer_printf(out, "%s%s:%u", out->length > 0 ? "|" : "", stores[i].id, count);
        stock -= count;
    }
}
