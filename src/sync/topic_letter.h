/* A Kafka message as the dead-letter list holds it: JSON with `key`, `value` and `version`. Bytes
 * that are not text are in `key_base64` or `value_base64`, and a tombstone's value is null. */
#ifndef AISLE_SYNC_TOPIC_LETTER_H
#define AISLE_SYNC_TOPIC_LETTER_H

#include "base/arena.h"
#include "sync/topic_message.h"

void topic_letter_write(buffer *out, topic_bytes bytes, int64_t version);

/* False if the letter holds no message. What *out points to is in `pool`. */
bool topic_letter_read(topic_bytes *out, int64_t *version, slice letter, arena *pool);

#endif
