/* The committed inputs of a target are in one text file, corpus/TARGET.txt. Each follows a line
 * that starts with `=== ` and says what it is for, and ends before its last line break. `\xNN` is
 * any byte. */
#ifndef AISLE_TESTS_FUZZ_CORPUS_H
#define AISLE_TESTS_FUZZ_CORPUS_H

#include "fuzz.h"

/* Those, and then the ones that the target makes. */
void corpus_visit(const fuzz_target *target, seed_visitor visit, void *context);

void corpus_write_entry(buffer *out, slice input);

#endif
