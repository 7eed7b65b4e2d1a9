// The command line: the tables of commands and options, and the reader that they drive.
#pragma once

#include "base/diagnostic.h"
#include "lower/load.h"
#include "result/outcome.h"

// Sets of options. A command takes some of these sets.
typedef enum {
  OPTIONS_GENERAL = 1 << 0,
  OPTIONS_MODEL = 1 << 1,
  OPTIONS_PROPERTIES = 1 << 2,
  OPTIONS_SEARCH = 1 << 3,
  OPTIONS_LTL = 1 << 4,
  OPTIONS_GRAPH = 1 << 5,
  OPTIONS_CLASSIFY = 1 << 6,
  OPTIONS_PROVE = 1 << 7,
  OPTIONS_SLICE = 1 << 8,
  OPTIONS_PATHS = 1 << 9,
  OPTIONS_EXPLAIN = 1 << 10,
  OPTIONS_HTML = 1 << 11,
  OPTIONS_SIMULATE = 1 << 12,
  OPTIONS_ITF = 1 << 13,
  OPTIONS_CONFORM = 1 << 14,
  OPTIONS_TECHNIQUE = 1 << 15,
} OptionSet;

typedef struct Session Session;

typedef struct Command {
  const char *name;
  const char *summary;        // for the list of commands
  const char *description;    // for its own help
  bool takes_formula;         // in place of a file; nothing is loaded for it
  bool only_asked_properties; // none is loaded unless an option names or gives it
  bool takes_program;         // after `--`
  const char *const *examples;
  unsigned options;
  const char *second_file; // its name in the usage, or NULL; such a command loads the first itself
  ExitCode (*run)(Session *session);
} Command;

typedef struct Setting {
  bool given;
  uint32_t value;
} Setting;

// The strings are those of argv.
typedef struct Arguments {
  const Command *command; // NULL only with `help` or `version`
  const char *file, *second_file, *model;
  GPtrArray *properties, *formulas, *property_files, *defines,
      *techniques; // each ends with NULL, or is NULL
  bool help, version, json, no_reduce, classify;
  unsigned threads; // here and below, 0 stands for the default
  size_t memory;
  double timeout;
  bool steps, ascii;
  const char *state;
  const char *html;
  const char *equiv;
  bool sat;
  const char *output;
  const char *at;
  bool net;
  unsigned tree, most_states;
  Setting most_steps, runs, seed;
  const char *itf;
  const char *method, *certificate;
  unsigned most_k;
  Setting depth;
  unsigned most_paths;
  const char *concolic;
  char **program; // with its arguments; it ends with NULL
  bool black_box;
  Setting most_compared;
  double patience;
} Arguments;

typedef enum {
  VALUE_NONE,    // sets a bool
  VALUE_TEXT,    // a const char *
  VALUE_LIST,    // adds to a GPtrArray *
  VALUE_COUNT,   // an unsigned
  VALUE_SIZE,    // a size_t
  VALUE_SECONDS, // a double
  VALUE_NUMBER,  // a Setting
} ValueKind;

typedef struct Option {
  const char *name;
  const char *value_name; // NULL with VALUE_NONE
  const char *summary;
  size_t field; // its offset in Arguments
  ValueKind kind;
  unsigned set; // the OptionSets that it is in
  char letter;  // or 0
} Option;

// The first ends with NULL, the second with an option that has no name.
extern const Command *const commands[];
extern const Option options[];

// False, with a diagnostic, on bad usage. Clear the arguments in either case.
bool arguments_read(Arguments *arguments, int argc, char **argv, Diagnostics *diagnostics);
void arguments_clear(Arguments *arguments);

// It points into the arguments.
LoadRequest arguments_request(const Arguments *arguments);
