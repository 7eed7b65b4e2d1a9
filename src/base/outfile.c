#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void outfile_discard(Outfile *file) {
  if (file->stream)
    (void)fclose(file->stream);
  if (file->draft)
    unlink(file->draft);
  g_free(file->draft);
  g_free(file->target);
  *file = (Outfile){0};
}

static bool fail(Outfile *file, const char *cause, Diagnostics *diagnostics) {
  diagnostics_error(diagnostics, (Span){0}, "cannot write '%s': %s", file->path, cause);
  outfile_discard(file);
  return false;
}

static bool same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Why an existing file must stay, or NULL.
static const char *protection(const char *path, const struct stat *old, const Sources *inputs) {
  if (!S_ISREG(old->st_mode))
    return "it is not a regular file";
  if (sources_have_read(inputs, old))
    return "it is an input of this command";
  struct stat output;
  if (fstat(STDOUT_FILENO, &output) == 0 && same_file(&output, old))
    return "standard output goes there too";
  return access(path, W_OK) == 0 ? NULL : g_strerror(errno);
}

bool outfile_open(Outfile *file, const char *path, const Sources *inputs,
                  Diagnostics *diagnostics) {
  *file = (Outfile){.path = path};
  struct stat old;
  bool exists = stat(path, &old) == 0;
  const char *cause = exists ? protection(path, &old, inputs) : NULL;
  if (cause)
    return fail(file, cause, diagnostics);
  char real[PATH_MAX];
  file->target = g_strdup(realpath(path, real) ? real : path);
  g_autofree char *folder = g_path_get_dirname(file->target);
  g_autofree char *draft = g_build_filename(folder, ".tense-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  if (descriptor < 0)
    return fail(file, g_strerror(errno), diagnostics);
  file->draft = g_steal_pointer(&draft);
  if (exists) // some file systems have no modes to keep
    fchmod(descriptor, old.st_mode & ACCESSPERMS);
  if ((file->stream = fdopen(descriptor, "w")))
    return true;
  cause = g_strerror(errno);
  close(descriptor);
  return fail(file, cause, diagnostics);
}

bool outfile_open_report(Outfile *file, const char *path, const Sources *inputs,
                         Diagnostics *diagnostics) {
  if (!outfile_open(file, path, inputs, diagnostics))
    return false;
  g_autofree char *name = g_ascii_strdown(path, -1);
  if (g_str_has_suffix(name, ".mc") || g_str_has_suffix(name, ".pnml"))
    return fail(file, "that is a model's name", diagnostics);
  if (g_str_equal(path, "-"))
    return fail(file, "this output needs a file's name", diagnostics);
  return true;
}

bool outfile_collides(const Outfile *a, const Outfile *b) {
  struct stat folders[2];
  g_autofree char *folder_a = g_path_get_dirname(a->target);
  g_autofree char *folder_b = g_path_get_dirname(b->target);
  g_autofree char *name_a = g_path_get_basename(a->target);
  g_autofree char *name_b = g_path_get_basename(b->target);
  return g_str_equal(name_a, name_b) && stat(folder_a, &folders[0]) == 0 &&
         stat(folder_b, &folders[1]) == 0 && same_file(&folders[0], &folders[1]);
}

bool outfile_seal(Outfile *file, Diagnostics *diagnostics) {
  if (fflush(file->stream) != 0 || ferror(file->stream) || fsync(fileno(file->stream)) != 0 ||
      fclose(g_steal_pointer(&file->stream)) != 0)
    return fail(file, g_strerror(errno), diagnostics);
  return true;
}

bool outfile_commit(Outfile *file, Diagnostics *diagnostics) {
  if (file->stream && !outfile_seal(file, diagnostics))
    return false;
  if (rename(file->draft, file->target) != 0)
    return fail(file, g_strerror(errno), diagnostics);
  g_clear_pointer(&file->draft, g_free);
  outfile_discard(file);
  return true;
}
