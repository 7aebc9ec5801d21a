/* Opens the shop afresh, and reads it in every way that reaches another part of its files. */
#ifndef AISLE_TESTS_FUZZ_SHOP_TOUR_H
#define AISLE_TESTS_FUZZ_SHOP_TOUR_H

#include <stdbool.h>

/* If it is sound, no read may fail. */
void shop_tour(bool is_sound);

#endif
