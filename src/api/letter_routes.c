#include "api/letter_routes.h"

#include "search/parameter.h"
#include "sync/letter_review.h"

static const search_parameter no_parameters[] = {{0}};

static status read_choice(letter_choice *out, const route_call *call, const search_parameter *known,
                          error *err)
{
    status result = parameters_check(call->request.parameters, known, err);

    *out = (letter_choice){call->address, .source = call->placeholders[1].data};
    if (result == STATUS_OK && call->placeholders[2].length > 0)
        result = letter_number_parse(&out->number, call->placeholders[2], err);
    return result;
}

status answer_letters(http_reply *reply, const route_call *call, error *err)
{
    static const search_parameter paging[] = {{.name = "after"}, {.name = "limit"}, {0}};
    json_object *given = call->request.parameters;
    bool is_one = call->placeholders[2].length > 0;
    json_object *report = NULL;
    letter_choice choice;
    size_t limit = LETTERS_DEFAULT_LIMIT;
    size_t after = 0;
    status result;

    if ((result = read_choice(&choice, call, is_one ? no_parameters : paging, err)) == STATUS_OK &&
        (result = parameter_count(&after, given, "after", INT64_MAX, err)) == STATUS_OK &&
        (result = parameter_count(&limit, given, "limit", LETTERS_MOST_LIMIT, err)) == STATUS_OK) {
        choice.after = (int64_t)after;
        choice.limit = (int64_t)limit;
        result = is_one ? letters_show(&report, &choice, err) : letters_list(&report, &choice, err);
    }
    return http_reply_json(reply, result, report);
}

status answer_replay_letters(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    letter_choice choice;
    status result = read_choice(&choice, call, no_parameters, err);

    if (result == STATUS_OK)
        result = letters_replay(&report, &choice, call->backend->writers, NULL, err);
    return http_reply_json(reply, result, report);
}

status answer_discard_letters(http_reply *reply, const route_call *call, error *err)
{
    json_object *report = NULL;
    letter_choice choice;
    status result = read_choice(&choice, call, no_parameters, err);

    if (result == STATUS_OK)
        result = letters_discard(&report, &choice, err);
    return http_reply_json(reply, result, report);
}
