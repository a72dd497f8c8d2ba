// What a generated program may use when gcc compiles it.
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

// Stands for ACSL's integers, which no generated term takes beyond it.
typedef __int128 wide;

// gcc folds `x + 1 > x` and drops `*p * 0` before its sanitizers see them, but not through this.
#define V(e) ({ __auto_type value = (e); value; })
#define assert(e) ((e) ? (void)0 : wrong("assertion"))

// The function whose proof has to cover the present step.
extern int member;

_Noreturn void wrong(const char *why);
// The next number of the run's input.
long word(void);
void observe(wide value);
// The object gets its present value back before the next run.
void keep(void *object, size_t size);
// Sanitizers do not see an index that leaves a member or a row, but not the object around it.
long within(wide index, long length);
// The input says which calls fail.
void *allocate(size_t count, size_t size);
void free(void *block);
// A block with the size and the cells that the input gives.
void *block(size_t cell);
int readable(const void *start, wide count, size_t cell);
int writable(const void *start, wide count, size_t cell);
int separated(const void *a, wide a_count, const void *b, wide b_count, size_t cell);
