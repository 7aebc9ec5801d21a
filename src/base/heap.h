/* Keeps a process that runs long from holding memory that it has freed. */
#ifndef AISLE_BASE_HEAP_H
#define AISLE_BASE_HEAP_H

/* Left alone, the allocator keeps the peak of every thread's heap, so a server would come to hold
 * one import's memory many times over. */
void heap_limit_hoarding(void);

/* After work that freed much: the system gets back the holes that it left. */
void heap_give_back(void);

#endif
