#include "space/space.h"

const char *space_obstacle(const Budget *budget, SpaceStatus status) {
  switch (status) {
  case SPACE_ERROR:
  case SPACE_START_ERROR:
    return "the model has an error";
  case SPACE_ENDLESS_STARTS:
    return "a search cannot start from every int; try `tense prove`";
  case SPACE_OVERFLOW:
    return "a value grew beyond 64 bits";
  case SPACE_TOO_MANY:
    return "there are more than four billion states";
  default:
    return budget_obstacle(budget);
  }
}
