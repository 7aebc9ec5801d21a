#include "search/nearness.h"

#include "base/json_writer.h"
#include "search/parameter.h"
#include "text/value_key.h"

#include <math.h>

enum { METRES_PER_KILOMETRE = 1000 };

/* How many of the catalog's places the caller may see. *out is the last. */
static size_t find_places(field *out, const reading *within)
{
    field_declaration next;
    size_t count = 0;

    for (slice rest = slice_of(reading_schema(within)->declared);
         field_declaration_take(&next, &rest);) {
        field which = {FIELD_ATTRIBUTE, next.name};

        if (next.type == DECLARED_GEO && field_equals(reading_field(within, which), which)) {
            *out = which;
            count++;
        }
    }
    return count;
}

static status choose_field(field *out, const reading *within, slice typed, error *err)
{
    const field_schema *schema = reading_schema(within);
    size_t count = find_places(out, within);

    if (count == 0)
        return parameter_error(err, "near",
                               "near needs a field of places; declare one in catalog.fields, as in "
                               "`location: geo`");
    if (typed.length == 0)
        return count == 1 ? STATUS_OK
                          : parameter_error(err, "near_field",
                                            "there are several fields of places; name one in "
                                            "near_field, such as %.*s",
                                            SLICE_ARGUMENTS(out->name));

    slice example = out->name;
    status result = parameter_field_in(out, "near_field", typed, schema, &within->desk->pool, err);

    if (result != STATUS_OK ||
        field_schema_type(schema, reading_field(within, *out)) == DECLARED_GEO)
        return result;
    return parameter_error(err, "near_field", "%.*s is no field of places; name one such as %.*s",
                           SLICE_ARGUMENTS(slice_excerpt(typed)), SLICE_ARGUMENTS(example));
}

static status read_radius(double *out, slice typed, arena *pool, error *err)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"km", METRES_PER_KILOMETRE}, {"m", 1}, {"mi", 1609.344}};
    size_t digits = typed.length;

    while (digits > 0 && ascii_is_letter(typed.data[digits - 1]))
        digits--;

    slice number = slice_trim(slice_first(typed, digits));

    for (size_t i = 0; value_is_number(number) && number.data[0] != '-' && i < COUNT_OF(units);
         i++) {
        if (!slice_is_ignoring_case(slice_after(typed, digits), units[i].name))
            continue;
        *out = strtod(arena_copy(pool, number).data, NULL) * units[i].metres / METRES_PER_KILOMETRE;
        return STATUS_OK;
    }
    return parameter_error(err, "radius",
                           "radius \"%.*s\" is not a distance; write it like 5km, 300m or 10mi",
                           SLICE_ARGUMENTS(slice_excerpt(typed)));
}

status nearness_read(nearness *out, const reading *within, json_object *parameters, error *err)
{
    arena *pool = &within->desk->pool;
    slice near = {0};
    slice radius = {0};
    slice name = {0};
    status result;

    *out = (nearness){.within = FILTER_EVERYTHING};
    if ((result = parameter_text(&near, parameters, "near", err)) != STATUS_OK ||
        (result = parameter_text(&radius, parameters, "radius", err)) != STATUS_OK ||
        (result = parameter_text(&name, parameters, "near_field", err)) != STATUS_OK ||
        near.length + radius.length + name.length == 0)
        return result;

    geo_circle *circle = ARENA_NEW(pool, geo_circle);

    if (!geo_point_parse(&circle->centre, near))
        return parameter_error(err, "near",
                               "near has to be a latitude within 90 and a longitude within 180, as "
                               "in near=52.52,13.405");
    if ((result = choose_field(&out->which, within, name, err)) != STATUS_OK)
        return result;
    out->origin = &circle->centre;
    if (radius.length == 0)
        return STATUS_OK;
    out->within = (filter){FILTER_NEAR, 1, out->which, .circle = circle};
    return read_radius(&circle->kilometres, slice_trim(radius), pool, err);
}

status nearness_check_sort(const nearness *self, const reading *within, field which, error *err)
{
    if (self->origin != NULL || !slice_is(which.name, DISTANCE_NAME) ||
        find_places(&(field){0}, within) == 0 || reading_has_field(within, which))
        return STATUS_OK;
    return parameter_error(err, "sort", "to sort by distance, say from where: near=52.52,13.405");
}

void nearness_write(buffer *out, const nearness *self, const offer *item)
{
    double least = INFINITY;
    geo_point place;

    for (size_t i = 0; self->origin != NULL && i < item->attribute_count; i++) {
        if (slice_equals(item->attributes[i].name, self->which.name) &&
            geo_point_parse(&place, item->attributes[i].value))
            least = fmin(least, geo_kilometres_between(*self->origin, place));
    }
    if (isinf(least))
        return;
    JSON_WRITE_KEY(out, "distance_km");
    buffer_printf(out, "%.3f", least);
}
