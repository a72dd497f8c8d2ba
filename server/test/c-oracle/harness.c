// Runs the generated programs. A job is a driver and its inputs, and gets a process of its own, which ends at the first run that goes wrong.
//
//   in:   DRIVER RUNS WORDS, and then the words of each run
//   out:  for each run "ok VALUE...", or "wrong MEMBER WHY"; and "end" after each job
#include <sanitizer/asan_interface.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

enum { CELLS = 12, MOST_WORDS = 1 << 16, MOST_KEPT = 32, LARGEST_KEPT = 1024, SECONDS = 20 };

extern void (*const drivers[])(void);
extern char __executable_start[], __data_start[];

int member;
static long words[MOST_WORDS], *next;
static unsigned long failures;
static char seen[1 << 12];
static struct { void *object; size_t size; char value[LARGEST_KEPT]; } kept[MOST_KEPT];
static int kept_count;

const char *__asan_default_options(void) {
  return "detect_leaks=0:detect_stack_use_after_return=1:max_uar_stack_size_log=16:redzone=64:symbolize=0:malloc_context_size=0";
}

void wrong(const char *why) {
  printf("wrong %d %s\n", member, why);
  fflush(stdout);
  _exit(0);
}

void __asan_on_error(void) { wrong(__asan_get_report_description()); }

static void on_signal(int number) { wrong(number == SIGSEGV ? "segmentation-fault" : "undefined-behavior"); }

long word(void) { return *next++; }

void observe(wide value) {
  sprintf(seen + strlen(seen), value < 0 ? " %ld" : " %lu", (long)value);
}

void keep(void *object, size_t size) {
  for (int i = 0; i < kept_count; i++)
    if (kept[i].object == object) return;
  if (kept_count == MOST_KEPT || size > LARGEST_KEPT) abort();
  kept[kept_count].object = object;
  kept[kept_count].size = size;
  memcpy(kept[kept_count++].value, object, size);
}

long within(wide index, long length) {
  if (index < 0 || index >= length) wrong("index-out-of-bounds");
  return index;
}

// The sanitizer's block of no bytes has one that may be used.
static void *exactly(size_t count, size_t size) {
  void *made = calloc(count, size);
  if (count == 0) __asan_poison_memory_region(made, 1);
  return made;
}

void *allocate(size_t count, size_t size) {
  int fails = failures & 1;
  failures >>= 1;
  return fails ? NULL : exactly(count, size);
}

void *block(size_t cell) {
  long count = word();
  char *made = exactly(count, cell);
  for (int i = 0; i < CELLS; i++, next++)
    if (i < count) memcpy(made + i * cell, next, cell);
  return made;
}

int readable(const void *start, wide count, size_t cell) {
  return count <= 0 || (start && count < INT_MAX && !__asan_region_is_poisoned((void *)start, count * cell));
}

int writable(const void *start, wide count, size_t cell) {
  uintptr_t address = (uintptr_t)start;
  int is_constant = (uintptr_t)__executable_start <= address && address < (uintptr_t)__data_start;
  return count <= 0 || (readable(start, count, cell) && !is_constant);
}

int separated(const void *a, wide a_count, const void *b, wide b_count, size_t cell) {
  wide first = (uintptr_t)a, second = (uintptr_t)b;
  return a_count <= 0 || b_count <= 0 || first + a_count * cell <= second || second + b_count * cell <= first;
}

static void run_job(int driver, int runs, int length) {
  alarm(SECONDS);
  for (int run = 0; run < runs; run++) {
    next = words + run * length;
    failures = word();
    seen[0] = 0;
    drivers[driver]();
    printf("ok%s\n", seen);
    for (int i = 0; i < kept_count; i++) memcpy(kept[i].object, kept[i].value, kept[i].size);
  }
  fflush(stdout);
  _exit(0);
}

int main(void) {
  signal(SIGILL, on_signal);
  signal(SIGTRAP, on_signal);
  signal(SIGFPE, on_signal);
  signal(SIGSEGV, on_signal);
  for (int driver, runs, length, status; scanf("%d %d %d", &driver, &runs, &length) == 3;) {
    if (runs * length > MOST_WORDS) return 1;
    for (int i = 0; i < runs * length; i++)
      if (scanf("%ld", &words[i]) != 1) return 1;
    pid_t child = fork();
    if (child == 0) run_job(driver, runs, length);
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
      fprintf(stderr, "Driver %d did not finish.\n", driver);
      return 1;
    }
    puts("end");
    fflush(stdout);
  }
  return 0;
}
