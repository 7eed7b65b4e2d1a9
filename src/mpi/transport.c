#include "mpi/transport.h"

#include <glib.h>
#include <mpi.h>

// MPI counts in ints, so anything longer goes in pieces. Messages between two ranks do not overtake
// each other.
enum { PIECE = 1 << 27 };

static int piece_at(size_t done, size_t size) {
  return (int)MIN(size - done, PIECE);
}

static MPI_Request *new_request(GArray *requests) {
  g_array_set_size(requests, requests->len + 1);
  return &g_array_index(requests, MPI_Request, requests->len - 1);
}

static void exchange(Ranks *ranks, const Parcel *out, const Parcel *in) {
  g_autoptr(GArray) requests =
      g_array_sized_new(FALSE, FALSE, sizeof(MPI_Request), 2 * ranks->count);
  for (unsigned from = 0; from < ranks->count; from++)
    for (size_t done = 0; done < in[from].size; done += PIECE)
      MPI_Irecv((char *)in[from].bytes + done, piece_at(done, in[from].size), MPI_BYTE, (int)from,
                0, MPI_COMM_WORLD, new_request(requests));
  // Each rank starts with its neighbour, so that they do not all send to the same one at once.
  for (unsigned step = 1; step <= ranks->count; step++) {
    unsigned to = (ranks->rank + step) % ranks->count;
    for (size_t done = 0; done < out[to].size; done += PIECE)
      MPI_Isend((char *)out[to].bytes + done, piece_at(done, out[to].size), MPI_BYTE, (int)to, 0,
                MPI_COMM_WORLD, new_request(requests));
  }
  MPI_Waitall((int)requests->len, (MPI_Request *)requests->data, MPI_STATUSES_IGNORE);
}

static void reduce(Ranks *ranks, int64_t *values, size_t count, RanksFold fold) {
  (void)ranks;
  for (size_t done = 0; done < count; done += PIECE)
    MPI_Allreduce(MPI_IN_PLACE, values + done, piece_at(done, count), MPI_INT64_T,
                  fold == RANKS_SUM ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD);
}

static void broadcast(Ranks *ranks, Parcel parcel, unsigned from) {
  (void)ranks;
  for (size_t done = 0; done < parcel.size; done += PIECE)
    MPI_Bcast((char *)parcel.bytes + done, piece_at(done, parcel.size), MPI_BYTE, (int)from,
              MPI_COMM_WORLD);
}

Ranks transport_ranks(void) {
  int rank = 0;
  int count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return (Ranks){.rank = (unsigned)rank,
                 .count = (unsigned)count,
                 .exchange = exchange,
                 .reduce = reduce,
                 .broadcast = broadcast};
}
