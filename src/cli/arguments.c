#include "cli/arguments.h"

#include "cli/quantity.h"

#include <getopt.h>
#include <string.h>

enum { MAX_THREADS = 1024 };

// What getopt_long returns for an operand, and for the first option in its long spelling.
enum { OPERAND = 1, FIRST_LONG = 256 };

#define MAX_NUMBER 4000000000U

static void suggest(Diagnostics *diagnostics, const char *typed, GPtrArray *names) {
  diagnostics_suggest(diagnostics, typed, (const char *const *)names->pdata, names->len);
}

static const Command *find_command(const char *name, Diagnostics *diagnostics) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const Command *const *command = commands; *command; command++) {
    if (g_str_equal((*command)->name, name))
      return *command;
    g_ptr_array_add(names, (void *)(*command)->name);
  }
  diagnostics_error(diagnostics, (Span){0}, "'%s' is not a command", name);
  if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
    diagnostics_hint(diagnostics, "did you mean 'tense check %s'?", name);
  else
    suggest(diagnostics, name, names);
  if (!diagnostics_at(diagnostics, 0)->hint)
    diagnostics_hint(diagnostics, "'tense --help' lists the commands");
  return NULL;
}

// Word processors and slides turn the hyphens of an option into a dash.
static bool refuse_dash(const char *word, Diagnostics *diagnostics) {
  if (!g_regex_match_simple("^(–|—|−)-?[A-Za-z]", word, G_REGEX_RAW, 0) ||
      g_file_test(word, G_FILE_TEST_EXISTS))
    return false;
  diagnostics_error(diagnostics, (Span){0}, "'%s' starts with a dash, and not a hyphen", word);
  diagnostics_hint(diagnostics, "type the '-' or '--' of an option again");
  return true;
}

static bool take_operand(Arguments *arguments, const char *word, Diagnostics *diagnostics) {
  if (refuse_dash(word, diagnostics))
    return false;
  if (!arguments->command && g_str_equal(word, "help"))
    return arguments->help = true;
  if (!arguments->command)
    return (arguments->command = find_command(word, diagnostics));
  if (arguments->file && arguments->command->second_file) {
    if (!arguments->second_file)
      return (arguments->second_file = word);
    diagnostics_error(diagnostics, (Span){0}, "'%s' takes two files, but was also given '%s'",
                      arguments->command->name, word);
    return false;
  }
  if (arguments->file && arguments->command->takes_formula) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' takes one formula, but was given '%s' and '%s'",
                      arguments->command->name, arguments->file, word);
    diagnostics_hint(diagnostics, "put a formula in quotes, and a second one after --equiv");
    return false;
  }
  if (arguments->file) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' takes one file, but was given '%s' and '%s'",
                      arguments->command->name, arguments->file, word);
    if (arguments->command->takes_program)
      diagnostics_hint(diagnostics, "put '--' before the command that runs the implementation");
    else if (arguments->formulas)
      diagnostics_hint(diagnostics, "put a formula in quotes: -f 'AG p'");
    else if (g_str_has_suffix(word, ".xml"))
      diagnostics_hint(diagnostics, "did you mean '--properties %s'?", word);
    else if (arguments->command->options & OPTIONS_PROPERTIES &&
             !g_file_test(word, G_FILE_TEST_EXISTS))
      diagnostics_hint(diagnostics, "a formula goes after -f, as in -f 'AG p'");
    return false;
  }
  arguments->file = word;
  return true;
}

static void add_to_list(GPtrArray **list, const char *item) {
  if (!*list)
    *list = g_ptr_array_new();
  else
    g_ptr_array_set_size(*list, (int)(*list)->len - 1);
  g_ptr_array_add(*list, (void *)item);
  g_ptr_array_add(*list, NULL);
}

// Returns NULL, or what the option wanted instead.
static const char *store(void *field, ValueKind kind, const char *value) {
  guint64 count = 0;
  switch (kind) {
  case VALUE_NONE:
    *(bool *)field = true;
    break;
  case VALUE_TEXT:
    if (*(const char **)field)
      return "only one value";
    *(const char **)field = value;
    break;
  case VALUE_LIST:
    add_to_list(field, value);
    break;
  case VALUE_COUNT:
    if (!g_ascii_string_to_unsigned(value, 10, 1, MAX_THREADS, &count, NULL))
      return "a whole number from 1 to 1024";
    *(unsigned *)field = (unsigned)count;
    break;
  case VALUE_NUMBER:
    if (!g_ascii_string_to_unsigned(value, 10, 0, MAX_NUMBER, &count, NULL))
      return "a whole number from 0 to 4000000000";
    *(Setting *)field = (Setting){true, (uint32_t)count};
    break;
  case VALUE_SIZE:
    return quantity_bytes(value, field) ? NULL : "a size such as 500M or 2G";
  case VALUE_SECONDS:
    return quantity_seconds(value, field) ? NULL : "a time above zero, such as 0.5, 90 or 10m";
  }
  return NULL;
}

static bool take_option(Arguments *arguments, const Option *option, const char *value,
                        Diagnostics *diagnostics) {
  const char *wanted = store((char *)arguments + option->field, option->kind, value);
  if (wanted)
    diagnostics_error(diagnostics, (Span){0}, "--%s takes %s, and cannot take '%s'", option->name,
                      wanted, value);
  return !wanted;
}

static const Option *option_of(int code) {
  if (code >= FIRST_LONG)
    return &options[code - FIRST_LONG];
  for (const Option *option = options; option->name; option++)
    if (code && option->letter == code)
      return option;
  return NULL;
}

// `code` is getopt's optopt: the option that was misused, an unknown letter, or 0.
static void refuse_option(const char *word, int code, Diagnostics *diagnostics) {
  const Option *option = option_of(code);
  if (option && option->value_name) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' needs a value: --%s %s", word, option->name,
                      option->value_name);
  } else if (option) {
    diagnostics_error(diagnostics, (Span){0}, "--%s takes no value", option->name);
  } else if (code) {
    diagnostics_error(diagnostics, (Span){0}, "'-%c' is not an option", code);
  } else {
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (option = options; option->name; option++)
      g_ptr_array_add(names, g_strconcat("--", option->name, NULL));
    diagnostics_error(diagnostics, (Span){0}, "'%s' is not an option", typed);
    suggest(diagnostics, typed, names);
  }
}

// Commands may give one name different meanings, as with --steps. The first word that names a
// command settles which is meant.
static unsigned likely_sets(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    for (const Command *const *command = commands; *command; command++)
      if (g_str_equal((*command)->name, argv[i]))
        return (*command)->options;
  return 0;
}

static bool is_hidden(const Option *option, unsigned sets) {
  for (const Option *rival = options; rival->name && !(option->set & sets); rival++)
    if (rival->set & sets && g_str_equal(rival->name, option->name))
      return true;
  return false;
}

static void describe_options(GString *letters, GArray *words, unsigned sets) {
  for (const Option *option = options; option->name; option++) {
    if (is_hidden(option, sets))
      continue;
    struct option word = {option->name, option->value_name ? required_argument : no_argument, NULL,
                          FIRST_LONG + (int)(option - options)};
    g_array_append_val(words, word);
    if (option->letter)
      g_string_append_printf(letters, "%c%s", option->letter, option->value_name ? ":" : "");
  }
}

// getopt would take `-json` for `-j son`. The word may be NULL.
static bool refuse_lone_hyphen(const char *word, Diagnostics *diagnostics) {
  for (const Option *option = options; word && *word == '-' && option->name; option++)
    if (g_str_equal(word + 1, option->name)) {
      refuse_option(word, 0, diagnostics);
      diagnostics_hint(diagnostics, "did you mean '-%s'?", word);
      return true;
    }
  return false;
}

// Collects in `given` the options that were used, since the command may come after them.
static bool read_words(Arguments *arguments, int argc, char **argv, GPtrArray *given,
                       Diagnostics *diagnostics) {
  g_autoptr(GString) letters = g_string_new("-:"); // operands in order, and no messages
  g_autoptr(GArray) words = g_array_new(TRUE, TRUE, sizeof(struct option));
  describe_options(letters, words, likely_sets(argc, argv));
  const struct option *table = &g_array_index(words, struct option, 0);
  bool good = true;
  while (good) {
    if (refuse_lone_hyphen(argv[MAX(optind, 1)], diagnostics))
      return false;
    int code = getopt_long(argc, argv, letters->str, table, NULL);
    if (code == -1)
      break;
    const Option *option = option_of(code);
    if (code == OPERAND) {
      good = take_operand(arguments, optarg, diagnostics);
    } else if (option) {
      g_ptr_array_add(given, (void *)option);
      good = take_option(arguments, option, optarg, diagnostics);
    } else {
      refuse_option(argv[optind - 1], optopt, diagnostics);
      good = false;
    }
  }
  if (optind < argc && arguments->command && arguments->command->takes_program)
    arguments->program = argv + optind;
  for (int i = optind; good && !arguments->program && i < argc; i++)
    good = take_operand(arguments, argv[i], diagnostics);
  return good;
}

static bool fits_command(const Arguments *arguments, const GPtrArray *given,
                         Diagnostics *diagnostics) {
  const Command *command = arguments->command;
  if (!command) {
    diagnostics_error(diagnostics, (Span){0}, "no command was given");
    diagnostics_hint(diagnostics, "try 'tense check FILE', or 'tense --help'");
    return false;
  }
  for (unsigned i = 0; i < given->len; i++) {
    const Option *option = g_ptr_array_index(given, i);
    if (!(option->set & command->options)) {
      diagnostics_error(diagnostics, (Span){0}, "'%s' does not take --%s", command->name,
                        option->name);
      return false;
    }
  }
  if (!arguments->file && command->takes_formula) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' needs a formula", command->name);
    diagnostics_hint(diagnostics, "such as 'G (p -> F q)', or - for standard input");
  } else if (!arguments->file) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' needs a file", command->name);
    diagnostics_hint(diagnostics, "a .mc or .pnml file, or - for standard input");
  } else if (command->second_file && !arguments->second_file) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' needs a second file", command->name);
    diagnostics_hint(diagnostics, "tense %s FILE %s", command->name, command->second_file);
    return false;
  } else if (command->takes_program && !arguments->program) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' needs a command that runs the implementation",
                      command->name);
    diagnostics_hint(diagnostics, "tense %s FILE -- COMMAND...", command->name);
    return false;
  }
  return arguments->file;
}

bool arguments_read(Arguments *arguments, int argc, char **argv, Diagnostics *diagnostics) {
  *arguments = (Arguments){0};
  g_autoptr(GPtrArray) given = g_ptr_array_new();
  return read_words(arguments, argc, argv, given, diagnostics) &&
         (arguments->help || arguments->version || fits_command(arguments, given, diagnostics));
}

void arguments_clear(Arguments *arguments) {
  for (const Option *option = options; option->name; option++)
    if (option->kind == VALUE_LIST)
      g_clear_pointer((GPtrArray **)((char *)arguments + option->field), g_ptr_array_unref);
}

static const char *const *strings_of(const GPtrArray *list) {
  return list ? (const char *const *)list->pdata : NULL;
}

// `s3` and `3` name a state; anything else is a condition, as a Kripke state's name is too.
static const char *focus_of(const char *state) {
  const char *digits = state ? state + (*state == 's') : NULL;
  return digits && *digits && !digits[strspn(digits, "0123456789")] ? NULL : state;
}

LoadRequest arguments_request(const Arguments *arguments) {
  bool asked = arguments->properties || arguments->formulas || arguments->property_files;
  return (LoadRequest){
      .path = arguments->file,
      .model = arguments->model,
      .defines = strings_of(arguments->defines),
      .with_properties = arguments->command->options & (OPTIONS_PROPERTIES | OPTIONS_PATHS) &&
                         (asked || !arguments->command->only_asked_properties),
      .with_candidates = arguments->command->options & OPTIONS_PROVE,
      .focus = focus_of(arguments->state),
      .with_instances = arguments->command->options & OPTIONS_CONFORM,
      .keeps_syntax = arguments->command->options & OPTIONS_SIMULATE,
      .property_names = strings_of(arguments->properties),
      .formulas = strings_of(arguments->formulas),
      .property_files = strings_of(arguments->property_files),
  };
}
