#include "report/excerpt.h"
#include "report/result_text.h"
#include "report/state_json.h"
#include "report/value_text.h"
#include "result/outcome.h"
#include "unit.h"

#include <string.h>

#define BOOLEAN (&(Shape){.kind = SHAPE_BOOL, .slots = 1, .range = {0, 1}})
#define NUMBER(lo, hi) (&(Shape){.kind = SHAPE_NUMBER, .slots = 1, .range = {lo, hi}})

static bool same(const char *got, const char *wanted) {
  if (strcmp(got, wanted) != 0)
    printf("got:\n%s\nwanted:\n%s\n", got, wanted);
  return strcmp(got, wanted) == 0;
}

// The excerpt for an error at the first `word` in the text.
static char *excerpt_of(const char *text, const char *word) {
  Source source = {.name = "m.mc", .text = text, .length = strlen(text)};
  uint32_t start = strstr(text, word) - text;
  Page page = page_new(NULL);
  excerpt_error(&page, (Span){&source, start, start + strlen(word)}, "bad", "fix");
  return g_string_free(page.text, FALSE);
}

static void caret_allows_for_tabs_and_wide_characters(void) {
  g_autofree char *got = excerpt_of("first\r\n\t等待 e\xCC\x81\t支付;\r\nlast", "支付");
  CU_ASSERT(same(got, "m.mc:2:8: error: bad\n"
                      "    2 |     等待 e\xCC\x81  支付;\n"
                      "      |             ^~~~ fix\n"));
}

static void control_characters_do_not_reach_the_terminal(void) {
  g_autofree char *got = excerpt_of("\033[2J\xC2\x9B\xFF x", "x");
  CU_ASSERT_PTR_NOT_NULL(strstr(got, "| ␛[2J�� x\n      |        ^ fix\n"));
}

static void a_span_is_cut_at_the_end_of_its_line(void) {
  g_autofree char *got = excerpt_of("a bc\nd", "bc\nd");
  CU_ASSERT(g_str_has_suffix(got, "| a bc\n      |   ^~ fix\n"));
}

static void a_long_line_is_windowed(void) {
  g_autofree char *filler = g_strnfill(100000, '.');
  g_autofree char *text = g_strconcat(filler, "x", filler, NULL);
  g_autofree char *got = excerpt_of(text, "x");
  g_auto(GStrv) lines = g_strsplit(got, "\n", -1);
  CU_ASSERT(strlen(got) < 400);
  CU_ASSERT(g_str_has_prefix(lines[1], "    1 | ….") && g_str_has_suffix(lines[1], ".…"));
  CU_ASSERT_EQUAL(g_utf8_pointer_to_offset(lines[1], strchr(lines[1], 'x')),
                  strchr(lines[2], '^') - lines[2]);
}

static bool is_spelled(const Shape *shape, const int64_t *slots, const char *text,
                       const char *json) {
  g_autoptr(GString) got = g_string_new(NULL);
  value_text(got, shape, slots);
  Shape group = {
      .kind = SHAPE_GROUP, .slots = shape->slots, .count = 1, .fields = &(Field){"v", shape}};
  Page page = page_new(NULL);
  Emitter emitter = emitter_new(&page);
  state_json(&emitter, &(Model){.kind = MODEL_SYSTEM, .shape = &group}, slots);
  g_autofree char *state = g_strdup_printf("{\"v\": %s}", json);
  bool right = same(got->str, text) && same(page.text->str, state);
  emitter_free(&emitter);
  page_free(&page);
  return right;
}

static void scalars_are_spelled(void) {
  const char *const names[] = {"idle", "a \"b\""};
  Shape mode = {.kind = SHAPE_ENUM, .slots = 1, .count = 2, .range = {0, 1}, .names = names};
  CU_ASSERT(is_spelled(&mode, (int64_t[]){0}, "idle", "\"idle\""));
  CU_ASSERT(is_spelled(&mode, (int64_t[]){1}, "\"a \\\"b\\\"\"", "\"a \\\"b\\\"\""));
  CU_ASSERT(is_spelled(NUMBER(INT64_MIN, 0), (int64_t[]){INT64_MIN}, "-9223372036854775808",
                       "-9223372036854775808"));
}

static void a_set_of_records_is_decoded(void) {
  const Field fields[] = {{"up", BOOLEAN}, {"n", NUMBER(-1, 1)}};
  Shape record = {.kind = SHAPE_RECORD, .slots = 2, .count = 2, .fields = fields};
  Shape set = {.kind = SHAPE_SET, .slots = 6, .count = 6, .element = &record};
  CU_ASSERT(is_spelled(&set, (int64_t[6]){0}, "{}", "[]"));
  CU_ASSERT(is_spelled(&set, (int64_t[]){0, 0, 1, 1, 0, 0},
                       "{(up: false, n: 1), (up: true, n: -1)}",
                       "[{\"up\": false, \"n\": 1}, {\"up\": true, \"n\": -1}]"));
}

static void a_queue_shows_only_its_items(void) {
  Shape queue = {.kind = SHAPE_QUEUE, .slots = 4, .count = 3, .element = NUMBER(0, 9)};
  CU_ASSERT(is_spelled(&queue, (int64_t[]){2, 7, 8, 0}, "[7, 8]", "[7, 8]"));
}

static void counts_are_grouped(void) {
  Page page = page_new(NULL);
  page_count(&page, 1, "state");
  page_count(&page, 999, "state");
  page_count(&page, 1234567, "state");
  CU_ASSERT(same(page.text->str, "1 state999 states1,234,567 states"));
  page_free(&page);
}

static void a_fault_takes_the_verdicts_back(void) {
  Model model = {.name = "M"};
  Property safe = {.name = "safe", .text = "p", .claim = CLAIM_HOLDS};
  Verdict verdict = {&safe, .holds = TRUTH_TRUE, .basis.kind = BASIS_INDUCTION};
  Result result = {&model, .fault = "bad trace", .error = &(ReachedError){.message = "overflow"},
                   .verdicts = &verdict, .verdict_count = 1};
  Diagnostics *diagnostics = diagnostics_new();
  result_withdraw(&result, diagnostics);
  Page page = page_new(NULL);
  result_text_findings(&page, &result);
  excerpt_diagnostics(&page, diagnostics);
  CU_ASSERT(same(page.text->str, "  ? safe   undecided\n"
                                 "tense: error: a fault in tense, not in 'M': bad trace\n"));
  CU_ASSERT_EQUAL(exit_code_of(&result), EXIT_FAULT);
  page_free(&page);
  diagnostics_free(diagnostics);
}

UNIT_MAIN(UNIT_TEST(a_fault_takes_the_verdicts_back),
          UNIT_TEST(caret_allows_for_tabs_and_wide_characters),
          UNIT_TEST(control_characters_do_not_reach_the_terminal),
          UNIT_TEST(a_span_is_cut_at_the_end_of_its_line), UNIT_TEST(a_long_line_is_windowed),
          UNIT_TEST(scalars_are_spelled), UNIT_TEST(a_set_of_records_is_decoded),
          UNIT_TEST(a_queue_shows_only_its_items), UNIT_TEST(counts_are_grouped))
