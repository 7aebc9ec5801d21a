#include "base/spelling.h"

#include "base/memory.h"

enum { LONGEST_NAME = 40, LETTERS_PER_MISTAKE = 4 };

/* Insertions, deletions, replacements and swaps of neighbours, ignoring ASCII case. Any distance
 * over `most` may be given as SIZE_MAX, which saves most of the work among thousands of names. */
static size_t edit_distance(slice from, slice to, size_t most)
{
    if (from.length > to.length + most || to.length > from.length + most)
        return SIZE_MAX;

    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};

    for (size_t row = 0; row <= from.length; row++) {
        size_t least = row;

        for (size_t column = 0; column <= to.length; column++) {
            if (row == 0 || column == 0) {
                cost[row][column] = (uint8_t)(row + column);
                continue;
            }

            bool differs = ascii_lower(from.data[row - 1]) != ascii_lower(to.data[column - 1]);
            int best = MINIMUM(cost[row - 1][column], cost[row][column - 1]) + 1;

            best = MINIMUM(best, cost[row - 1][column - 1] + differs);
            if (row > 1 && column > 1 && from.data[row - 1] == to.data[column - 2] &&
                from.data[row - 2] == to.data[column - 1])
                best = MINIMUM(best, cost[row - 2][column - 2] + 1);
            cost[row][column] = (uint8_t)best;
            least = MINIMUM(least, (size_t)best);
        }
        if (least > most)
            return SIZE_MAX;
    }
    return cost[from.length][to.length];
}

void spelling_consider(spelling_guess *guess, slice candidate)
{
    if (guess->typed.length > LONGEST_NAME || candidate.length > LONGEST_NAME)
        return;

    size_t allowed = MAXIMUM(guess->typed.length / LETTERS_PER_MISTAKE, 1);
    size_t distance = edit_distance(guess->typed, candidate, allowed);

    if (distance <= allowed && distance < candidate.length &&
        (guess->best.length == 0 || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}
