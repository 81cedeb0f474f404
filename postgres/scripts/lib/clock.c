// Preloaded into a test server, this gives the extension the clock that the test chooses, so the library under test is
// the one that users install. The server's own timers read gettimeofday(), and keep real time.
//
// The file named by EDGEFLAKE_CLOCK_FILE holds one 64-bit word. Twice a Unix time in ms, plus 1, stops the clock there.
// Twice an offset in ms lets it run that far from the real one.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static int (*real_clock_gettime)(clockid_t, struct timespec *);
static const volatile int64_t *setting;

__attribute__((constructor)) static void map_setting(void) {
  real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
  int file = open(getenv("EDGEFLAKE_CLOCK_FILE"), O_RDONLY);
  setting = mmap(NULL, sizeof *setting, PROT_READ, MAP_SHARED, file, 0);
  if (setting == MAP_FAILED) abort();
  close(file);
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!setting) map_setting();
  int failed = real_clock_gettime(clock, time);
  if (failed || clock != CLOCK_REALTIME) return failed;
  int64_t word = *setting;
  int64_t unix_ms = (word >> 1) + (word & 1 ? 0 : time->tv_sec * 1000 + time->tv_nsec / 1000000);
  *time = (struct timespec){.tv_sec = unix_ms / 1000, .tv_nsec = unix_ms % 1000 * 1000000};
  return 0;
}
