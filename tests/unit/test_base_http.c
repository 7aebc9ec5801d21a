#include "base/url.h"
#include "base/webhook.h"
#include "scripted_server.h"

#define GOOD ANSWER("200 OK", "Content-Length: 4\r\n", "good")
#define BUSY ANSWER("503 Busy", "", "later")

static http_response response;
static error err;

static status exchange(scripted_server *server, http_request request)
{
    buffer_free(&response.body);
    server_start(server);
    request.url = server->url;
    request.patience.pause_ms = 1;

    status result = http_send(&response, NULL, &request, &err);

    server_stop(server);
    assert_true(result == STATUS_OK || strstr(err.message, "SECRET") == NULL);
    return result;
}

TEST(what_may_pass_is_tried_again)
{
    scripted_server server = {
        .answers = {BUSY, NULL, ANSWER("200 OK", "Content-Length: 9\r\n", "cut"), SILENCE, GOOD}};

    assert_int_equal(exchange(&server, (http_request){.patience = {.retries = 4, .stall_ms = 500}}),
                     STATUS_OK);
    assert_int_equal(response.attempts, 5);
    assert_string_equal(buffer_string(&response.body), "good");
}

TEST(each_failure_has_its_status_and_words)
{
    static const struct {
        const char *answer;
        status result;
        size_t attempts;
        const char *words;
    } cases[] = {
        {BUSY, STATUS_SYSTEM, 2, "503 Service Unavailable (tried 2 times)"},
        {ANSWER("429 Slow", "Retry-After: 3600\r\n", ""), STATUS_SYSTEM, 1, "a pause of 1h"},
        {ANSWER("401 No", "", ""), STATUS_INVALID, 1, "check the credentials"},
        {ANSWER("404 No", "", "a page longer than max_size"), STATUS_NOT_FOUND, 1, "404 Not Found"},
        {ANSWER("304 Same", "", ""), STATUS_INVALID, 1, "304"},
        {ANSWER("200 OK", "Content-Length: 9\r\n", "cut"), STATUS_TRUNCATED, 2, "3 of 9 bytes"},
        {ANSWER("200 OK", "Transfer-Encoding: chunked\r\n", "3\r\ncut\r\n"), STATUS_TRUNCATED, 2,
         "cut off"},
        {ANSWER("200 OK", "Content-Length: 11\r\n", "x"), STATUS_TOO_LARGE, 1, "limit of 10B"},
        {ANSWER("200 OK", "", "eleven long"), STATUS_TOO_LARGE, 1, "limit of 10B"},
        {ANSWER("302 Go", "Location: file:///no/such/feed\r\n", ""), STATUS_INVALID, 1,
         "not an http"},
        {SILENCE, STATUS_SYSTEM, 2, "timed out"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scripted_server server = {.answers = {cases[i].answer, cases[i].answer, GOOD}};
        http_request request = {.max_size = 10, .patience = {.retries = 1}};

        request.patience.total_ms = cases[i].answer[0] == '\0' ? 100 : 0;
        assert_int_equal(exchange(&server, request), cases[i].result);
        assert_int_equal(response.attempts, cases[i].attempts);
        assert_contains(err.message, cases[i].words);
    }
}

TEST(secrets_follow_a_redirect_only_within_the_origin)
{
    scripted_server other = {.answers = {GOOD}};

    server_start(&other);

    char *away = string_format(ANSWER("302 Go", "Location: %s\r\n", ""), other.url);
    scripted_server first = {.answers = {ANSWER("301 Go", "Location: /moved\r\n", "moved"), away}};
    http_request request = {.user = "u", .password = "p", .headers = {&SLICE("X-Key: k"), 1}};

    assert_int_equal(exchange(&first, request), STATUS_OK);
    server_stop(&other);
    assert_string_equal(buffer_string(&response.body), "good");
    assert_contains(first.requests[1], "GET /moved ");
    assert_contains(first.requests[1], "Authorization: Basic dTpw\r\n");
    assert_contains(first.requests[1], "X-Key: k\r\n");
    assert_null(strstr(other.requests[0], "Authorization"));
    assert_null(strstr(other.requests[0], "X-Key"));
    free(away);
}

TEST(a_loop_of_redirects_ends)
{
    scripted_server server = {0};

    for (size_t i = 0; i < MOST_ANSWERS; i++)
        server.answers[i] = ANSWER("302 Go", "Location: /again\r\n", "");
    assert_int_equal(exchange(&server, (http_request){0}), STATUS_INVALID);
    assert_contains(err.message, "more than 10 times");
}

static void *cancel_soon(void *flag)
{
    usleep(100000);
    atomic_store((atomic_bool *)flag, true);
    return NULL;
}

TEST(cancelling_ends_a_transfer_or_a_pause)
{
    static const char *const answers[] = {SILENCE, ANSWER("503 Busy", "Retry-After: 50\r\n", "")};

    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        scripted_server server = {.answers = {answers[i], GOOD}};
        atomic_bool cancelled = false;
        http_request request = {.patience = {.retries = 1, .cancelled = &cancelled}};
        pthread_t thread;

        pthread_create(&thread, NULL, cancel_soon, &cancelled);
        assert_int_equal(exchange(&server, request), STATUS_SYSTEM);
        assert_int_equal(response.attempts, 1);
        pthread_join(thread, NULL);
    }
}

TEST(a_wrong_request_is_not_sent)
{
    scripted_server server = {.answers = {GOOD}};

    assert_int_equal(exchange(&server, (http_request){.token = "a\r\nX: SECRET"}), STATUS_INVALID);
    assert_int_equal(server.count, 0);
    assert_int_equal(http_check_url("file:///no/such/feed", true, &err), STATUS_INVALID);
    assert_int_equal(http_check_url("shop.example/feed", true, &err), STATUS_INVALID);
    assert_int_equal(http_check_url("sftp://shop.example/feed", false, &err), STATUS_INVALID);
    assert_int_equal(http_check_url("SFTP://shop.example/feed", true, &err), STATUS_OK);
}

TEST(a_password_without_its_encoding_is_told)
{
    assert_true(url_has_bare_password("redis://:p@ss/word@cache:6379/0"));
    assert_true(url_has_bare_password("postgres://me:p@ss#word@db/shop?sslmode=require"));
    assert_true(url_has_bare_password("mysql://me:12/34=@db/shop"));
    assert_false(url_has_bare_password("redis://:p%40ss%2Fword@cache:6379/0"));
    assert_false(url_has_bare_password("postgres:///shop?user=me@db&host=/run/postgresql"));
}

TEST(a_printed_url_has_no_secret)
{
    static const char *const cases[][2] = {
        {"https://me:SECRET@Shop.example:443/a.xml?k=SECRET#SECRET",
         "https://shop.example/a.xml?..."},
        {"sftp://SECRET@shop.example:2222", "sftp://shop.example:2222/"},
        {"https://me:SE/CRET@shop.example/a.xml", "(not a URL)"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *printable = url_printable(cases[i][0]);

        assert_string_equal(printable, cases[i][1]);
        free(printable);
    }
}

/* The example that the specification's own libraries are tested with. */
TEST(signatures_are_those_of_standard_webhooks)
{
    buffer out = {0};

    assert_int_equal(webhook_sign(&out, "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
                                  "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330,
                                  SLICE("{\"test\": 2432232314}"), &err),
                     STATUS_OK);
    assert_written(&out, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
    assert_int_equal(webhook_sign(&out, "whsec_YQ==", "a", 1, SLICE("{}"), &err), STATUS_OK);
    assert_int_equal(webhook_sign(&out, "whsec_!", "a", 1, SLICE("{}"), &err), STATUS_INVALID);
    buffer_free(&out);
}

TEST(a_webhook_is_retried_under_one_id_and_never_redirected)
{
    scripted_server server = {
        .answers = {BUSY, GOOD, ANSWER("302 Go", "Location: /b\r\n", ""), GOOD}};
    webhook target = {server.url, "key", .patience = {.retries = 2, .pause_ms = 1}};
    http_client *client = http_client_new();

    server_start(&server);
    assert_int_equal(webhook_post(&target, client, NULL, SLICE("{}"), &err), STATUS_OK);
    assert_int_equal(webhook_post(&target, client, "own", SLICE("{}"), &err), STATUS_INVALID);
    http_client_free(client);
    server_stop(&server);
    assert_int_equal(server.count, 3);
    assert_null(strstr(err.message, "/feed"));
    assert_memory_equal(strstr(server.requests[0], "webhook-id: msg_"),
                        strstr(server.requests[1], "webhook-id: msg_"), 48);
    assert_contains(server.requests[1], "webhook-signature: v1,");
    assert_contains(server.requests[1], "\r\n\r\n{}");
    assert_contains(server.requests[2], "webhook-id: own\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_may_pass_is_tried_again),
        cmocka_unit_test(each_failure_has_its_status_and_words),
        cmocka_unit_test(secrets_follow_a_redirect_only_within_the_origin),
        cmocka_unit_test(a_loop_of_redirects_ends),
        cmocka_unit_test(cancelling_ends_a_transfer_or_a_pause),
        cmocka_unit_test(a_wrong_request_is_not_sent),
        cmocka_unit_test(a_password_without_its_encoding_is_told),
        cmocka_unit_test(a_printed_url_has_no_secret),
        cmocka_unit_test(signatures_are_those_of_standard_webhooks),
        cmocka_unit_test(a_webhook_is_retried_under_one_id_and_never_redirected),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
