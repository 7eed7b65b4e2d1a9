#include "space/post.h"

#include "base/parallel.h"
#include "space/kernels.h"
#include "space/shipment.h"

// Fields are copied as whole words, so this much past the last record is touched.
enum { OVERHANG = sizeof(uint64_t) };

// The used bytes of one word of a state.
typedef struct WireField {
  uint32_t word, bytes;
} WireField;

// One thread's part.
typedef struct Courier {
  alignas(64) Post *post;
  ByteVector *boxes; // by rank
  Batch weighed, leaving, arriving;
  uint64_t low[PROBE_KEYS], high[PROBE_KEYS]; // the successors that stay
  uint8_t marks[PROBE_KEYS];
  uint32_t staying;
  size_t next, end; // the records of the inbox that it has yet to store
} Courier;

struct Post {
  Crew *crew;
  const Owners *owners;
  Ranks *ranks;
  Budget *budget;
  Courier *couriers;
  Parcel *out, *in;
  uint64_t *sizes; // to each rank, then from each
  ByteVector inbox;

  bool open;
  Scales scales;
  VECTOR(WireField) fields;
  size_t record_bytes;
};

Post *post_new(Crew *crew, const Owners *owners, Ranks *ranks) {
  Budget *budget = crew->engine.model->budget;
  Post *post = budget_alloc(budget, 1, sizeof *post);
  if (!post)
    return NULL;
  *post = (Post){.crew = crew, .owners = owners, .ranks = ranks, .budget = budget};
  post->couriers = budget_alloc(budget, crew->engine.threads, sizeof *post->couriers);
  post->out = budget_alloc(budget, ranks->count, sizeof *post->out);
  post->in = budget_alloc(budget, ranks->count, sizeof *post->in);
  post->sizes = budget_alloc(budget, 2 * (size_t)ranks->count, sizeof *post->sizes);
  bool ok = post->couriers && post->out && post->in && post->sizes;
  for (unsigned i = 0; ok && i < crew->engine.threads; i++) {
    post->couriers[i].post = post;
    post->couriers[i].boxes = budget_alloc(budget, ranks->count, sizeof(ByteVector));
    ok = post->couriers[i].boxes;
  }
  if (ok)
    return post;
  post_free(post);
  return NULL;
}

void post_close(Post *post) {
  for (unsigned i = 0; post->couriers && i < post->crew->engine.threads; i++) {
    Courier *courier = &post->couriers[i];
    batch_clear(&courier->weighed);
    batch_clear(&courier->leaving);
    batch_clear(&courier->arriving);
    for (unsigned rank = 0; courier->boxes && rank < post->ranks->count; rank++)
      vector_free(post->budget, &courier->boxes[rank]);
  }
  vector_free(post->budget, &post->inbox);
  vector_free(post->budget, &post->fields);
  scales_clear(&post->scales, post->budget);
  post->open = false;
}

void post_free(Post *post) {
  if (!post)
    return;
  post_close(post);
  for (unsigned i = 0; post->couriers && i < post->crew->engine.threads; i++)
    budget_free(post->budget, post->couriers[i].boxes);
  budget_free(post->budget, post->couriers);
  budget_free(post->budget, post->out);
  budget_free(post->budget, post->in);
  budget_free(post->budget, post->sizes);
  budget_free(post->budget, post);
}

static bool list_fields(Post *post, const Layout *layout) {
  post->record_bytes = 1;
  for (uint32_t place = 0; place < layout->slot_count; place++) {
    Packing packing = layout->slots[layout->order[place]];
    size_t count = post->fields.count;
    if (!packing.bits)
      continue;
    if ((!count || post->fields.items[count - 1].word != packing.word) &&
        !vector_push(post->budget, &post->fields, (WireField){packing.word, 0}))
      return false;
    WireField *field = &post->fields.items[post->fields.count - 1];
    uint32_t bytes = (packing.shift + packing.bits + 7U) / 8;
    post->record_bytes += bytes - field->bytes;
    field->bytes = bytes;
  }
  return true;
}

bool post_open(Post *post) {
  if (post->open)
    return true;
  const Layout *layout = &post->crew->engine.store->layout;
  bool ok = list_fields(post, layout) && scales_init(&post->scales, post->owners, layout);
  for (unsigned i = 0; ok && i < post->crew->engine.threads; i++) {
    Courier *courier = &post->couriers[i];
    ok = batch_init(&courier->weighed, layout) && batch_init(&courier->leaving, layout) &&
         batch_init(&courier->arriving, layout);
  }
  if (!ok)
    post_close(post);
  return post->open = ok;
}

// Makes the listed keys the roots of the batch's rows.
static void put_roots(Batch *batch, const Keys *keys, const uint32_t *list, uint32_t count) {
  uint64_t *restrict low = batch_column(batch, 0);
  uint64_t *restrict high = batch_column(batch, 1);
  batch->rows = count;
  for (uint32_t row = 0; row < count; row++)
    low[row] = keys->low[list[row]];
  if (batch->layout->root_bytes > sizeof *low)
    for (uint32_t row = 0; row < count; row++)
      high[row] = keys->high[list[row]];
}

// `ranks` has the owner of each listed key.
static void box_up(Courier *courier, const Keys *keys, const uint32_t *list, const uint32_t *ranks,
                   uint32_t count) {
  const Post *post = courier->post;
  const WireField *fields = post->fields.items;
  const size_t field_count = post->fields.count;
  const size_t record_bytes = post->record_bytes;
  put_roots(&courier->leaving, keys, list, count);
  store_unfold(post->crew->engine.store, &courier->leaving, NULL);
  const Batch batch = courier->leaving;
  for (uint32_t row = 0; row < count; row++) {
    ByteVector *box = &courier->boxes[ranks[row]];
    if (!vector_reserve(post->budget, box, box->count + record_bytes + OVERHANG))
      return;
    uint8_t *at = box->items + box->count;
    box->count += record_bytes;
    *at++ = keys->marks[list[row]];
    for (size_t i = 0; i < field_count; at += fields[i++].bytes)
      memcpy(at, &batch_column(&batch, fields[i].word)[row], sizeof(uint64_t));
  }
}

static void sort_out(Courier *courier, const Keys *keys, const uint32_t *list, uint32_t count) {
  const Post *post = courier->post;
  uint32_t ranks[MAX_ROWS];
  uint32_t leaving[MAX_ROWS];
  put_roots(&courier->weighed, keys, list, count);
  store_unfold(post->crew->engine.store, &courier->weighed, &post->scales.nodes);
  post->crew->engine.kernels->weigh(&post->scales, &courier->weighed, ranks);
  const Keys from = *keys;
  const uint32_t here = post->ranks->rank;
  uint32_t staying = courier->staying;
  uint32_t left = 0;
  for (uint32_t row = 0; row < count; row++) {
    uint32_t i = list[row];
    uint32_t rank = ranks[row];
    courier->low[staying] = from.low[i];
    courier->high[staying] = from.high[i];
    courier->marks[staying] = from.marks[i];
    leaving[left] = i;
    ranks[left] = rank;
    staying += rank == here;
    left += rank != here;
  }
  courier->staying = staying;
  if (left)
    box_up(courier, keys, leaving, ranks, left);
}

static bool route(Successors *successors, const Keys *keys) {
  Courier *courier = successors->context;
  Store *store = successors->store;
  uint32_t list[PROBE_KEYS];
  uint32_t count = store->kernels->sift(&store->roots, &successors->recent_roots, keys, list);
  courier->staying = 0;
  for (uint32_t done = 0; done < count; done += courier->weighed.capacity)
    sort_out(courier, keys, list + done, MIN(count - done, courier->weighed.capacity));
  Keys staying = {courier->low, courier->high, courier->marks, courier->staying};
  if (store->kernels->intern(&store->roots, NULL, &staying, NULL))
    return true;
  recent_forget(&successors->recent_roots, &store->roots); // it has keys that were not stored
  return false;
}

BatchOutcome post_expand(Post *post, Worker *worker) {
  return worker_expand(worker, route, &post->couriers[worker->number], false);
}

// Moves what the other threads have for the rank into the first one's box.
static ByteVector *gather_boxes(Post *post, unsigned rank) {
  ByteVector *all = &post->couriers[0].boxes[rank];
  for (unsigned i = 1; i < post->crew->engine.threads; i++) {
    ByteVector *box = &post->couriers[i].boxes[rank];
    if (box->count && vector_reserve(post->budget, all, all->count + box->count)) {
      memcpy(all->items + all->count, box->items, box->count);
      all->count += box->count;
    }
    box->count = 0;
  }
  return all;
}

size_t post_announce(Post *post) {
  unsigned ranks = post->ranks->count;
  size_t sent = 0;
  for (unsigned rank = 0; rank < ranks; rank++) {
    sent += post->sizes[rank] = gather_boxes(post, rank)->count;
    post->out[rank] = (Parcel){&post->sizes[rank], sizeof *post->sizes};
    post->in[rank] = (Parcel){&post->sizes[ranks + rank], sizeof *post->sizes};
  }
  post->ranks->exchange(post->ranks, post->out, post->in);
  size_t coming = 0;
  for (unsigned rank = 0; rank < ranks; rank++)
    coming += post->sizes[ranks + rank];
  (void)vector_reserve(post->budget, &post->inbox, coming + OVERHANG);
  return sent;
}

static void unpack(const Post *post, const uint8_t *records, Batch *batch, uint8_t *marks) {
  const size_t record_bytes = post->record_bytes;
  const uint32_t rows = batch->rows;
  for (uint32_t row = 0; row < rows; row++)
    marks[row] = records[row * record_bytes];
  records++;
  for (size_t i = 0; i < post->fields.count; records += post->fields.items[i++].bytes) {
    uint64_t *restrict column = batch_column(batch, post->fields.items[i].word);
    uint64_t mask = UINT64_MAX >> (64 - 8 * post->fields.items[i].bytes);
    for (uint32_t row = 0; row < rows; row++) {
      uint64_t word = 0;
      memcpy(&word, records + row * record_bytes, sizeof word);
      column[row] = word & mask;
    }
  }
}

// Goes on until a table is full.
static void store_share(void *context, size_t number) {
  Post *post = context;
  Courier *courier = &post->couriers[number];
  Store *store = post->crew->engine.store;
  Recent *recent = &post->crew->workers[number]->successors.recent_parts;
  Batch *batch = &courier->arriving;
  for (; courier->next < courier->end; courier->next += batch->rows) {
    batch_blank(batch, (uint32_t)MIN(courier->end - courier->next, batch->capacity));
    unpack(post, post->inbox.items + courier->next * post->record_bytes, batch, courier->marks);
    Keys keys = {batch_column(batch, 0), batch_column(batch, 1), courier->marks, batch->rows};
    if (!store_fold(store, batch, recent) ||
        !store->kernels->intern(&store->roots, NULL, &keys, NULL))
      return;
  }
}

static TableGrowth store_inbox(Post *post, size_t records) {
  unsigned threads = crew_threads(post->crew, (uint32_t)MIN(records, UINT32_MAX));
  if (!crew_prepare(post->crew, NULL, threads))
    return TABLE_REFUSED;
  for (unsigned i = 0; i < threads; i++) {
    post->couriers[i].next = records * i / threads;
    post->couriers[i].end = records * (i + 1) / threads;
  }
  for (;;) {
    parallel_each(post->crew->engine.threads, threads, store_share, post);
    bool done = true;
    for (unsigned i = 0; i < threads; i++)
      done &= post->couriers[i].next == post->couriers[i].end;
    TableGrowth growth = done ? TABLE_GROWN : store_make_room(post->crew->engine.store);
    if (done || growth != TABLE_GROWN)
      return growth;
  }
}

TableGrowth post_deliver(Post *post) {
  unsigned ranks = post->ranks->count;
  size_t filled = 0;
  for (unsigned rank = 0; rank < ranks; rank++) {
    ByteVector *box = &post->couriers[0].boxes[rank];
    post->out[rank] = (Parcel){box->items, box->count};
    post->in[rank] = (Parcel){post->inbox.items + filled, post->sizes[ranks + rank]};
    filled += post->in[rank].size;
    box->count = 0;
  }
  post->ranks->exchange(post->ranks, post->out, post->in);
  return store_inbox(post, filled / post->record_bytes);
}
