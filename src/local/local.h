// Decides CTL formulas on the part of the state graph that they depend on. The open formulas take
// turns at attempts of growing size (search.h), on one atlas, and share their findings.
#pragma once

#include "technique/agenda.h"

extern const Technique local_technique;
