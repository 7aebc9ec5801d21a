#include "text/units.h"

#include "base/memory.h"
#include "base/spelling.h"

enum { SHORTEST_CORRECTION = 4 };

const unit units[] = {
    {"mm", 0, UNIT_LENGTH, "mm millimeter millimeters millimetre millimetres мм"},
    {"mm", 1, UNIT_LENGTH, "cm centimeter centimeters centimetre centimetres zentimeter см"},
    {"mm", 3, UNIT_LENGTH, "m meter meters metre metres м"},
    {"in", 0, UNIT_LENGTH, "in inch inches zoll \" '' ” ″"},
    {"ft", 0, UNIT_LENGTH, "ft foot feet ' ’ ′"},
    {"yd", 0, UNIT_LENGTH, "yd yds yard yards"},
    {"ml", 0, UNIT_OTHER, "ml milliliter milliliters millilitre millilitres мл"},
    {"ml", 1, UNIT_OTHER, "cl"},
    {"ml", 3, UNIT_OTHER, "l lt ltr liter liters litre litres lít л"},
    {"gal", 0, UNIT_OTHER, "gal gallon gallons"},
    {"qt", 0, UNIT_OTHER, "qt quart quarts"},
    {"mg", 0, UNIT_OTHER, "mg"},
    {"g", 0, UNIT_OTHER, "g gr gram grams gramm г"},
    {"g", 3, UNIT_OTHER, "kg kilo kilogram kilograms kilogramm кг"},
    {"oz", 0, UNIT_OTHER, "oz ounce ounces"},
    {"lb", 0, UNIT_LARGE, "lb lbs pound pounds"},
    {"v", 0, UNIT_OTHER, "v volt volts"},
    {"w", 0, UNIT_LARGE, "w watt watts"},
    {"w", 3, UNIT_OTHER, "kw kilowatt"},
    {"a", 0, UNIT_OTHER, "a amp amps ampere"},
    {"mah", 0, UNIT_OTHER, "mah"},
    {"mah", 3, UNIT_OTHER, "ah"},
    {"hz", 0, UNIT_OTHER, "hz hertz"},
    {"mhz", 0, UNIT_OTHER, "mhz"},
    {"mhz", 3, UNIT_OTHER, "ghz"},
    {"mb", 0, UNIT_OTHER, "mb megabyte"},
    {"gb", 0, UNIT_OTHER, "gb gigabyte gigabytes"},
    {"tb", 0, UNIT_OTHER, "tb terabyte terabytes"},
    {"mp", 0, UNIT_OTHER, "mp megapixel megapixels"},
    {"hp", 0, UNIT_OTHER, "hp horsepower"},
    {"btu", 0, UNIT_LARGE, "btu btus"},
    {"psi", 0, UNIT_LARGE, "psi"},
    {"rpm", 0, UNIT_LARGE, "rpm"},
    {"ga", 0, UNIT_OTHER, "ga gauge awg"},
    {"cuft", 0, UNIT_OTHER, "cuft cf cufoot cufeet cubicft cubicfoot cubicfeet"},
    {"sqft", 0, UNIT_OTHER, "sqft sqfoot sqfeet squareft squarefoot squarefeet"},
    {"cfm", 0, UNIT_OTHER, "cfm"},
    {"gpm", 0, UNIT_OTHER, "gpm"},
    {"gpf", 0, UNIT_OTHER, "gpf"},
    {"mph", 0, UNIT_OTHER, "mph"},
    {"cc", 0, UNIT_OTHER, "cc"},
    {"lm", 0, UNIT_LARGE, "lm lumen lumens"},
    {"ton", 0, UNIT_OTHER, "ton tons"},
    {"pk", 0, UNIT_OTHER, "pk pack"},
    {"pcs", 0, UNIT_OTHER, "pcs piece pieces stück stk"},
};

const size_t unit_count = COUNT_OF(units);

slice unit_near(slice plain)
{
    spelling_guess guess = {.typed = plain};

    for (size_t i = 0; i < unit_count; i++) {
        for (slice rest = slice_of(units[i].spellings), name; slice_split(&name, &rest, ' ');) {
            if (name.length >= SHORTEST_CORRECTION && name.data[0] == plain.data[0])
                spelling_consider(&guess, name);
        }
    }
    return guess.best;
}
