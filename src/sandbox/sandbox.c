#include "sandbox/sandbox.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "sandbox/safe_library.h"

#include <inttypes.h>
#include <setjmp.h>

enum {
    LARGEST_VALUE = MIB, /* so that no one instruction is slow */
    ALLOCATION_OVERHEAD = 8,
    INSTRUCTIONS_PER_CHECK = 100,
};

typedef struct sandbox {
    sandbox_body body;
    void *context;
    sandbox_limits limits;
    arena pool;
    size_t allocated;
    uint64_t instructions_left;
    int64_t began_at;   /* on the processor's clock for this thread */
    int64_t next_check; /* on the wall's, which is much cheaper to read */
    jmp_buf way_out;
    error *err;
} sandbox;

static int64_t processor_microseconds(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * MICROSECONDS_PER_SECOND + used.tv_nsec / 1000;
}

static noreturn void overrun(sandbox *self, int64_t limit, const char *unit)
{
    error_write(self->err, "it went over its limit of %" PRId64 " %s", limit, unit);
    longjmp(self->way_out, 1);
}

static void *allocate(void *owner, void *block, size_t old_size, size_t size)
{
    sandbox *self = owner;

    if (size == 0)
        return NULL;
    if (block != NULL && size <= old_size)
        return block;
    if (size > LARGEST_VALUE)
        overrun(self, LARGEST_VALUE / MIB, "MiB for one string, table or stack");
    self->allocated += size + ALLOCATION_OVERHEAD;
    if (self->allocated > (size_t)self->limits.mebibytes * MIB)
        overrun(self, self->limits.mebibytes, "MiB of memory");

    void *made = arena_allocate(&self->pool, size, 1);

    return block != NULL ? memcpy(made, block, old_size) : made;
}

static sandbox *sandbox_of(lua_State *state)
{
    return *(sandbox **)lua_getextraspace(state);
}

void sandbox_charge(lua_State *state, uint64_t instructions)
{
    sandbox *self = sandbox_of(state);

    if (instructions > self->instructions_left)
        overrun(self, self->limits.instructions, "instructions");
    self->instructions_left -= instructions;
}

/* Also at each call, since C can call C with no instruction between. */
static void check_progress(lua_State *state, lua_Debug *cause)
{
    sandbox *self = sandbox_of(state);
    int64_t now = clock_microseconds();

    sandbox_charge(state, cause->event == LUA_HOOKCOUNT ? INSTRUCTIONS_PER_CHECK : 1);
    if (now < self->next_check)
        return;

    int64_t left = self->limits.milliseconds * MICROSECONDS_PER_MILLISECOND -
                   (processor_microseconds() - self->began_at);

    if (left <= 0)
        overrun(self, self->limits.milliseconds, "milliseconds");
    self->next_check = now + left;
}

static int enter(lua_State *state)
{
    sandbox *self = sandbox_of(state);

    safe_library_open(state);
    self->body(state, self->context);
    return 0;
}

static status run_body(sandbox *self)
{
    lua_State *state = lua_newstate(allocate, self);

    *(sandbox **)lua_getextraspace(state) = self;
    lua_gc(state, LUA_GCSTOP);
    lua_sethook(state, check_progress, LUA_MASKCOUNT | LUA_MASKCALL, INSTRUCTIONS_PER_CHECK);
    lua_pushcfunction(state, enter);
    if (lua_pcall(state, 0, 0, 0) == LUA_OK)
        return STATUS_OK;
    return error_set(self->err, STATUS_INVALID, "%s",
                     lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1)
                                                        : "it raised an error that is no text");
}

static status run_until_overrun(sandbox *self)
{
    if (setjmp(self->way_out) != 0)
        return STATUS_TOO_LARGE;
    return run_body(self);
}

status sandbox_run(sandbox_body body, void *context, sandbox_limits limits, error *err)
{
    sandbox self = {body,
                    context,
                    limits,
                    .instructions_left = (uint64_t)limits.instructions,
                    .began_at = processor_microseconds(),
                    .next_check =
                        clock_microseconds() + limits.milliseconds * MICROSECONDS_PER_MILLISECOND,
                    .err = err};
    status result = run_until_overrun(&self);

    arena_free(&self.pool);
    return result;
}

typedef struct compilation {
    slice source;
    const char *name;
    buffer code;
} compilation;

static int append_code(lua_State *state, const void *bytes, size_t length, void *code)
{
    (void)state;
    buffer_append_bytes(code, bytes, length);
    return 0;
}

static void compile(lua_State *state, void *context)
{
    compilation *job = context;
    const char *shown_name = lua_pushfstring(state, "=%s", job->name);

    if (luaL_loadbufferx(state, job->source.data, job->source.length, shown_name, "t") != LUA_OK)
        lua_error(state);
    lua_dump(state, append_code, &job->code, false);
}

status sandbox_compile(slice *code, slice source, const char *name, arena *pool, error *err)
{
    static const sandbox_limits limits = {
        .instructions = 1000, .mebibytes = 64, .milliseconds = 10000};
    compilation job = {source, .name = name};
    status result = sandbox_run(compile, &job, limits, err);

    *code = arena_copy(pool, buffer_slice(&job.code));
    buffer_free(&job.code);
    return result;
}

void sandbox_push_code(lua_State *state, slice code)
{
    if (luaL_loadbufferx(state, code.data, code.length, "=code", "b") != LUA_OK)
        lua_error(state);
}
