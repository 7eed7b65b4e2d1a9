// Changes to a .mc file that mostly leave it well formed, and so reach lowering. libFuzzer's own,
// which work on bytes, mostly end in the parser.
#pragma once

#include "base/dice.h"

#include <glib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

// `@` stands for a word of the file, `#` for a number, and `$` for the word that is replaced.
static const char OPERANDS[] =
    "@`@`@`@`#`#`#`-#`(#..#)`$ + @`$ - #`$ * #`$ / @`$ % #`($ == @)`($ <= @)`($ in @)`($ in #..#)`"
    "($ in {@, #})`(@ ? $ : @)`(true ? $ : @)`!$`($ && @)`(@ -> $)`($ <-> @)`{}`{$}`{$, #}`[$]`"
    "[$, @]`$[@]`$[#]`@[$]`$.@`@.$`$(@)`@($)`$(@: #)`len($)`head($)`abs($)`min($, #)`"
    "{@ in @: $}`{@ in #..#: $}`(forall @ in @: $)`(exists @ in #..@: $)`(sum @ in {@, #}: $)`"
    "(count @ in bool: $)`enabled($)`fires($)`initial`deadlock`(G $)`(EX $)`(@ U $)`int`bool`"
    "array[#..#] of $`array[$] of @`queue[#] of $`set of $`record { @: $, @: @ }`enum { $, @ }`"
    "\"$\"`“$ // é”`any`pc`result";
static const char SENTENCES[] =
    "@ := @;`@[@] := #;`let @ = @;`if @ == @ { @ := @; } else { await @; }`assert @;`assume @;`"
    "for @ in @ { @ := @; }`while @ < # { @ := @ + 1; }`push(@, @);`pop(@);`remove(@, #);`"
    "clear(@);`@(@);`const @ = #;`const @ = @;`type @ = #..#;`type @ = @;`def @(@: @) = @;`"
    "formula @(@) = @;`var @: @;`var @: #..# = any;`var @: @ = @;`init { @ := @; }`init @;`"
    "action @(@: @) { }`action @(@ in @) when @ { }`proc @(@: @) { @ := @; }`"
    "process @(@: #..#) { var @: @; action @ { } }`instance @ = @(@: #);`instance @[@: @] = @;`"
    "state @ {@};`@ -> @ : @;`place @[@: #..#] = # capacity #;`transition @: @ -> # * @ reset @;`"
    "fair @;`fair weak each @;`fair strong {@, @};`path @ = @, loop @;`check @ |= F fires(@);`"
    "check @[#] |= @;`invariant @;`ensure @;`terminal @;`candidate @;`system @ extends @(@: #) { }";
static const char NUMBERS[] = "0`0`1`1`2`3`5`64`1000`1048576`4294967296`4611686018427387904`"
                              "9223372036854775806`9223372036854775807`(-9223372036854775807 - 1)";

static bool in_word(char c) {
  return g_ascii_isalnum(c) || c == '_';
}

// The word at or after a random place.
static char *some_word(const GString *text, uint64_t *dice, size_t *start) {
  size_t end = dice_below(dice, text->len);
  while (end < text->len && !in_word(text->str[end]))
    end++;
  for (*start = end; *start && in_word(text->str[*start - 1]);)
    --*start;
  while (in_word(text->str[end]))
    end++;
  return g_strndup(text->str + *start, end - *start);
}

static char *fill_in(const char *forms, const GString *text, const char *old, uint64_t *dice) {
  g_auto(GStrv) all = g_strsplit(forms, "`", -1);
  GString *filled = g_string_new(NULL);
  for (const char *c = all[dice_below(dice, g_strv_length(all))]; *c; c++) {
    g_autofree char *part = *c == '@'   ? some_word(text, dice, &(size_t){0})
                            : *c == '#' ? fill_in(NUMBERS, text, old, dice)
                            : *c == '$' ? g_strdup(old)
                                        : g_strndup(c, 1);
    g_string_append(filled, part);
  }
  return g_string_free(filled, false);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  uint64_t dice = seed;
  uint32_t choice = dice_below(&dice, 8);
  if (choice == 0)
    return LLVMFuzzerMutate(data, size, most);
  g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
  size_t at = 0;
  g_autofree char *old = some_word(text, &dice, &at);
  const char *forms = choice == 1                           ? SENTENCES
                      : choice < 5 && g_ascii_isdigit(*old) ? NUMBERS
                                                            : OPERANDS;
  g_autofree char *filled = fill_in(forms, text, old, &dice);
  if (choice == 1)
    at = MIN(at + strcspn(text->str + at, ";") + 1, size);
  else
    g_string_erase(text, (gssize)at, (gssize)strlen(old));
  g_string_insert(text, (gssize)at, filled);
  size = MIN(text->len, most);
  memcpy(data, text->str, size);
  return size;
}
