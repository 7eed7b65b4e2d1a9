// Works out what declarations mean: constants, types, and the members of processes and instances.
#pragma once

#include "lower/lowering.h"

// Fills in a constant, a type, a variable's type, a group or a family, unless that has been done.
// False if it is wrong, or is needed, at `use`, for its own definition.
bool resolve_symbol(Lowering *lw, Symbol *symbol, Span use);

// Resolves all symbols of a scope, each after the constants and types that it mentions.
void resolve_scope(Lowering *lw, Scope *scope);

const Type *resolve_type(Lowering *lw, const Expr *expr);
bool names_type(Lowering *lw, const Expr *expr);

// What is stored must have a value to start as.
const Type *resolve_stored_type(Lowering *lw, const Expr *expr);

// What -D has given a constant, or NULL.
const Expr *resolve_define(const Lowering *lw, const Symbol *symbol);

// The type of a def's or a proc's parameter.
const Type *resolve_parameter(Lowering *lw, Symbol *symbol, const Binder *parameter);

// It reads no state; an error in evaluating it is an error of the input.
bool resolve_number(Lowering *lw, const Expr *expr, int64_t *number);

// The same for what cannot be negative: "a marking".
bool resolve_natural(Lowering *lw, const Expr *expr, const char *what, int64_t *number);
