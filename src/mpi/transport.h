// Ranks over MPI_COMM_WORLD. Its error handler must end the job if a call fails.
#pragma once

#include "space/ranks.h"

// MPI must have been started with MPI_THREAD_FUNNELED or more, on this thread.
Ranks transport_ranks(void);
