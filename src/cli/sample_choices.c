#include "cli/sample_choices.h"

unsigned sample_count_choices(const char *choices)
{
    unsigned count = 1;

    for (; *choices != '\0'; choices++)
        count += *choices == '|';
    return count;
}

slice sample_choice_at(const char *choices, unsigned position)
{
    slice rest = slice_of(choices);
    slice choice = {0};

    for (unsigned left = position % sample_count_choices(choices) + 1; left > 0; left--)
        slice_split(&choice, &rest, '|');
    return choice;
}

slice sample_choose(sample_random *dice, const char *choices)
{
    return sample_choice_at(choices, sample_below(dice, sample_count_choices(choices)));
}

slice sample_choose_skewed(sample_random *dice, const char *choices)
{
    return sample_choice_at(choices, sample_skewed(dice, sample_count_choices(choices)));
}
