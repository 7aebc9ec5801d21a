#include "cli/sample_product.h"

#include "cli/sample_choices.h"

enum { FIRST_NUMBER = 10001, MOST_POPULARITY = 1000 };

static slice placeholder_value(const sample_product *item, slice name)
{
    if (slice_is(name, "series"))
        return item->series;
    return slice_is(name, "model") ? item->model : sample_row_get(&item->row, name);
}

static slice fill_pattern(sample_maker *maker, const sample_product *item, const char *pattern)
{
    buffer *text = &maker->scratch;

    buffer_clear(text);
    for (; *pattern != '\0'; pattern++) {
        if (*pattern != '{' && *pattern != '[') {
            buffer_append_byte(text, *pattern);
            continue;
        }

        slice name = {pattern + 1, strcspn(pattern + 1, "}]")};
        slice value = placeholder_value(item, name);

        ASSERT(value.length > 0);
        buffer_append(text, value);
        for (size_t i = text->length - value.length; *pattern == '[' && i < text->length; i++)
            text->data[i] = ascii_lower(text->data[i]);
        pattern += name.length + 1;
    }
    return arena_copy(&maker->pool, buffer_slice(text));
}

static slice describe(sample_maker *maker, const sample_product *item)
{
    const char *features = item->kind->features;
    unsigned count = sample_count_choices(features);
    unsigned position = sample_below(&maker->dice, count);
    slice first = sample_choice_at(features, position);
    slice second =
        sample_choice_at(features, position + sample_between(&maker->dice, 1, count - 1));
    slice pitch = fill_pattern(maker, item, item->kind->pitch);

    return SAMPLE_PRINTED(maker, "%.*s %.*s %.*s", SLICE_ARGUMENTS(pitch), SLICE_ARGUMENTS(first),
                          SLICE_ARGUMENTS(second));
}

/* The first trait picks a band of the kind's prices. Squaring makes cheap products commoner. */
static void choose_traits_and_price(sample_product *item, sample_maker *maker)
{
    const sample_kind *kind = item->kind;
    unsigned bands = sample_count_choices(kind->traits[0].choices);
    unsigned percent = sample_below(&maker->dice, 100);
    unsigned range = kind->highest_euros - kind->lowest_euros;

    item->list_euros = kind->lowest_euros + range * percent * percent / (100 * 100);
    sample_row_add(&item->row, kind->traits[0].name,
                   sample_choice_at(kind->traits[0].choices, percent * bands / 100));
    for (size_t i = 1; i < SAMPLE_MAX_TRAITS && kind->traits[i].name != NULL; i++)
        sample_row_add(&item->row, kind->traits[i].name,
                       sample_choose(&maker->dice, kind->traits[i].choices));
}

static const sample_department *choose_department(sample_maker *maker)
{
    const sample_department *chosen = sample_departments[0];
    unsigned total = chosen->weight;

    for (size_t i = 1; sample_departments[i] != NULL; i++) {
        total += sample_departments[i]->weight;
        if (sample_below(&maker->dice, total) < sample_departments[i]->weight)
            chosen = sample_departments[i];
    }
    return chosen;
}

void sample_product_invent(sample_product *out, sample_maker *maker)
{
    const sample_department *department = choose_department(maker);
    slice letter = sample_choose(&maker->dice, "A|C|E|G|K|M|R|S|V|X");

    *out = (sample_product){.department = department, .number = FIRST_NUMBER + maker->products++};
    out->kind = &department->kinds[sample_below(&maker->dice, department->kind_count)];
    out->series = sample_choose(&maker->dice, department->series);
    out->model =
        SAMPLE_PRINTED(maker, "%c%u", letter.data[0], sample_between(&maker->dice, 100, 999));
    sample_row_add(&out->row, "brand", sample_choose_skewed(&maker->dice, department->brands));
    sample_row_add(&out->row, "product_type",
                   SAMPLE_PRINTED(maker, "%s > %s", department->name, out->kind->category));
    choose_traits_and_price(out, maker);
    out->title = fill_pattern(maker, out, out->kind->title);
    sample_row_add(&out->row, "description", describe(maker, out));
    sample_row_add(&out->row, "popularity",
                   SAMPLE_PRINTED(maker, "%u", sample_skewed(&maker->dice, MOST_POPULARITY)));
}
