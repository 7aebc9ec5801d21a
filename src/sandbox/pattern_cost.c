#include "sandbox/pattern_cost.h"

#include <ctype.h>

enum { LONGEST_PATTERN = 256, BYTES_PER_INSTRUCTION = 16 };

#define NO_MATCH SIZE_MAX

/* Both texts have a terminator, as all Lua's strings do. */
typedef struct walk {
    lua_State *state;
    slice subject;
    slice pattern;
} walk;

/* The part of the pattern that matches one byte. */
typedef struct item {
    size_t start;
    size_t end;
} item;

static bool class_takes(unsigned char letter, unsigned char byte)
{
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *found = letter != '\0' ? strchr(letters, tolower(letter)) : NULL;

    if (tolower(letter) == 'z') /* the zero byte, which Lua's manual no longer lists */
        return (byte == '\0') == (letter == 'z');
    if (found == NULL)
        return letter == byte;
    return (tests[found - letters](byte) != 0) == (islower(letter) != 0);
}

static bool set_takes(const walk *self, item set, unsigned char byte)
{
    const unsigned char *pattern = (const unsigned char *)self->pattern.data;
    bool is_inverted = pattern[set.start + 1] == '^';
    size_t bracket = set.end - 1;
    bool is_in = false;

    for (size_t at = set.start + 1 + is_inverted; !is_in && at < bracket; at++) {
        if (pattern[at] == '%') {
            is_in = class_takes(pattern[++at], byte);
        } else if (pattern[at + 1] == '-' && at + 2 < bracket) {
            is_in = pattern[at] <= byte && byte <= pattern[at + 2];
            at += 2;
        } else {
            is_in = pattern[at] == byte;
        }
    }
    return is_in != is_inverted;
}

static item item_at(const walk *self, size_t start)
{
    const char *pattern = self->pattern.data;
    size_t end = start + 1 + (pattern[start] == '%');

    if (pattern[start] == '[') {
        end += pattern[end] == '^';
        do
            end += end < self->pattern.length && pattern[end] == '%' ? 2 : 1;
        while (end < self->pattern.length && pattern[end] != ']');
        end++;
    }
    if (end > self->pattern.length)
        luaL_error(self->state, "malformed pattern (it ends with '%%' or lacks a ']')");
    sandbox_charge(self->state, (end - start) / BYTES_PER_INSTRUCTION);
    return (item){start, end};
}

static bool item_takes(const walk *self, item one, size_t at)
{
    char first = self->pattern.data[one.start];

    sandbox_charge(self->state, 1 + (one.end - one.start) / BYTES_PER_INSTRUCTION);
    if (at >= self->subject.length)
        return false;

    unsigned char byte = (unsigned char)self->subject.data[at];

    if (first == '%')
        return class_takes((unsigned char)self->pattern.data[one.start + 1], byte);
    if (first == '[')
        return set_takes(self, one, byte);
    return first == '.' || (unsigned char)first == byte;
}

/* Where the match ends, of the pattern from `next` with the subject from `at`. */
static size_t match_from(const walk *self, size_t at, size_t next);

static size_t match_repeated(const walk *self, size_t at, item one, char how)
{
    size_t least = at + (how == '+');
    size_t most = at;
    size_t end;

    if (how == '-') {
        while ((end = match_from(self, at, one.end + 1)) == NO_MATCH && item_takes(self, one, at))
            at++;
        return end;
    }
    while ((how != '?' || most == at) && item_takes(self, one, most))
        most++;
    for (size_t tried = most + 1; tried > least; tried--) {
        if ((end = match_from(self, tried - 1, one.end + 1)) != NO_MATCH)
            return end;
    }
    return NO_MATCH;
}

static size_t match_balanced(const walk *self, size_t at, size_t next)
{
    const char *pair = self->pattern.data + next + 2;
    size_t depth = 1;

    if (next + 4 > self->pattern.length)
        luaL_error(self->state, "malformed pattern (missing arguments to '%%b')");
    if (self->subject.data[at] != pair[0])
        return NO_MATCH;
    while (++at < self->subject.length) {
        sandbox_charge(self->state, 1);
        if (self->subject.data[at] != pair[1])
            depth += self->subject.data[at] == pair[0];
        else if (--depth == 0)
            return match_from(self, at + 1, next + 4);
    }
    return NO_MATCH;
}

static size_t match_frontier(const walk *self, size_t at, size_t next)
{
    if (self->pattern.data[next + 2] != '[')
        luaL_error(self->state, "missing '[' after '%%f' in pattern");

    item set = item_at(self, next + 2);
    unsigned char before = at > 0 ? (unsigned char)self->subject.data[at - 1] : 0;

    if (set_takes(self, set, before) ||
        !set_takes(self, set, (unsigned char)self->subject.data[at]))
        return NO_MATCH;
    return match_from(self, at, set.end);
}

static size_t match_from(const walk *self, size_t at, size_t next)
{
    const char *pattern = self->pattern.data;

    while (next < self->pattern.length) {
        char escaped = (char)(pattern[next] == '%' ? pattern[next + 1] : '\0');

        sandbox_charge(self->state, 1);
        if (pattern[next] == '(' || pattern[next] == ')') {
            next++;
            continue;
        }
        if (pattern[next] == '$' && next + 1 == self->pattern.length)
            return at == self->subject.length ? at : NO_MATCH;
        if (escaped == 'b')
            return match_balanced(self, at, next);
        if (escaped == 'f')
            return match_frontier(self, at, next);
        if (ascii_is_digit(escaped))
            luaL_error(self->state, "a pattern cannot refer back to a capture here");

        item one = item_at(self, next);

        if (pattern[one.end] != '\0' && strchr("*+-?", pattern[one.end]) != NULL)
            return match_repeated(self, at, one, pattern[one.end]);
        if (!item_takes(self, one, at))
            return NO_MATCH;
        at++;
        next = one.end;
    }
    return at;
}

static walk walk_of(lua_State *state)
{
    walk self = {state, sandbox_check_slice(state, 1), sandbox_check_slice(state, 2)};

    if (self.pattern.length > LONGEST_PATTERN)
        luaL_error(state, "the pattern is longer than %d bytes", LONGEST_PATTERN);
    return self;
}

/* The third argument counts from one, or backwards from the end. */
static size_t starting_place(const walk *self)
{
    lua_Integer given = luaL_optinteger(self->state, 3, 1);
    lua_Integer length = (lua_Integer)self->subject.length;

    if (given > 0)
        return (size_t)given - 1;
    return given == 0 || given < -length ? 0 : (size_t)(length + given);
}

/* Returns how many matches there are, up to `most`. */
static uint64_t walk_matches(const walk *self, size_t at, bool is_anchored, lua_Integer most)
{
    size_t last_end = NO_MATCH;
    lua_Integer count = 0;

    while (at <= self->subject.length && count < most) {
        size_t end = match_from(self, at, is_anchored);

        sandbox_charge(self->state, 1);
        if (end != NO_MATCH && end != last_end) {
            count++;
            at = end;
            last_end = end;
        } else {
            at++;
        }
        if (is_anchored)
            break;
    }
    return (uint64_t)count;
}

void pattern_charge_match(lua_State *state)
{
    walk self = walk_of(state);

    walk_matches(&self, starting_place(&self), self.pattern.data[0] == '^', 1);
}

void pattern_charge_find(lua_State *state)
{
    slice subject = sandbox_check_slice(state, 1);
    slice pattern = sandbox_check_slice(state, 2);
    bool has_special = false;

    for (size_t i = 0; i < pattern.length; i++)
        has_special |= pattern.data[i] != '\0' && strchr("^$*+?.([%-", pattern.data[i]) != NULL;
    if (has_special && !lua_toboolean(state, 4))
        pattern_charge_match(state);
    else
        sandbox_charge(state, subject.length * (1 + pattern.length / BYTES_PER_INSTRUCTION) /
                                  BYTES_PER_INSTRUCTION);
}

/* Past the last match, each further call of its iterator looks through the rest again. That is at
 * most what was charged here, and the limit on time stops a script that keeps at it. */
void pattern_charge_gmatch(lua_State *state)
{
    walk self = walk_of(state);

    walk_matches(&self, starting_place(&self), false, LUA_MAXINTEGER);
}

uint64_t pattern_count_matches(lua_State *state)
{
    walk self = walk_of(state);

    return walk_matches(&self, 0, self.pattern.data[0] == '^',
                        luaL_optinteger(state, 4, LUA_MAXINTEGER));
}

/* A replacement such as "%0%0" is read through for each match, even where it adds nothing. */
void pattern_charge_gsub(lua_State *state)
{
    uint64_t count = pattern_count_matches(state);

    if (lua_type(state, 3) == LUA_TSTRING)
        sandbox_charge(state, count * lua_rawlen(state, 3) / 2);
}
