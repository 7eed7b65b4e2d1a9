// The program `tense-mpi`. Rank 0 runs the command line of `tense`, and the others serve its
// searches.
#include "cli/commands.h"
#include "cli/invocation.h"
#include "cli/signals.h"
#include "mpi/allotment.h"
#include "mpi/transport.h"

#include <inttypes.h>
#include <mpi.h>

#define PREFACE                                                                                    \
  "tense-mpi runs 'check' and 'explore' as tense does with --no-reduce, but on all\n"              \
  "the ranks of an MPI job: mpirun -n 8 tense-mpi check FILE\n"                                    \
  "--threads and --memory are for each rank.\n\n"

static const char *unsupported(const Arguments *arguments) {
  if (arguments->command != &command_check && arguments->command != &command_explore)
    return arguments->command->name;
  if (arguments->classify)
    return "--classify";
  return arguments->techniques ? "--technique" : NULL;
}

static bool admit(const Host *host, Arguments *arguments, Diagnostics *diagnostics) {
  const char *refused = unsupported(arguments);
  if (refused) {
    diagnostics_error(diagnostics, (Span){0}, "'%s' does not run on ranks", refused);
    diagnostics_hint(diagnostics, "use tense for it; tense-mpi has plain 'check' and 'explore'");
    return false;
  }
  host->ranks->memory = arguments->memory;
  host->ranks->threads = arguments->threads;
  arguments->threads = arguments->threads ? arguments->threads : host->threads;
  arguments->no_reduce = true;
  return true;
}

static void add_figures(Page *page, const Ranks *ranks) {
  g_string_append_printf(page->text,
                         "tense-mpi: %" PRIu64 " bytes sent; at most %" PRIu64
                         " states on one of %u ranks\n",
                         ranks->figures.bytes_sent, ranks->figures.most_states, ranks->count);
}

// The output is held back until every rank has been seen alive at the end. It is plain text, since
// mpirun gives a rank a terminal even when its own output goes to a file.
static int lead(Ranks *ranks, Allotment allotment, int argc, char **argv) {
  Page out = page_new(NULL);
  Page errors = page_new(stderr);
  Host host = {PREFACE, ranks, allotment.memory, admit, allotment.threads};
  ExitCode code = invocation_run(argc, argv, &host, &out, &errors);
  ranks_dismiss(ranks, (int)code);
  MPI_Barrier(MPI_COMM_WORLD);
  if (g_getenv("TENSE_MPI_FIGURES"))
    add_figures(&errors, ranks);
  out.file = stdout;
  return (int)invocation_deliver(code, &out, &errors);
}

static int serve(Ranks *ranks, Allotment allotment) {
  int code = ranks_serve(ranks, allotment.memory, allotment.threads);
  MPI_Barrier(MPI_COMM_WORLD);
  return code;
}

// MPI's own handler would exit with the number of the error, which could pass for a verdict.
static void on_failure(G_GNUC_UNUSED MPI_Comm *group, int *error, ...) {
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(*error, text, &length);
  fprintf(stderr, "tense-mpi: the job failed: %s\n", text);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAULT);
}

static void start_mpi(int *argc, char ***argv) {
  int granted = 0;
  MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &granted);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(on_failure, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  if (granted < MPI_THREAD_FUNNELED)
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_UNSUPPORTED_OPERATION);
}

int main(int argc, char **argv) {
  signals_guard();
  start_mpi(&argc, &argv);
  Allotment allotment = allotment_agree();
  Ranks ranks = transport_ranks();
  int code = ranks.rank ? serve(&ranks, allotment) : lead(&ranks, allotment, argc, argv);

  // A launcher ends the job when one rank exits with an error, so none may leave before the output.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  signals_release();
  return code;
}
