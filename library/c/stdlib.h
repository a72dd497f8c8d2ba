// Allocation, ending the program, and numbers. Krait itself knows what the allocators, `free`, `abs` and those that never return do.
// It refuses a call of any other function that has no contract here.
#pragma once

#include <bits/null.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *block, size_t size);
void free(void *block);

_Noreturn void abort(void);
_Noreturn void exit(int status);
_Noreturn void _Exit(int status);

int abs(int n);
long labs(long n);
long long llabs(long long n);

/*@ terminates \true; exits \false;
    assigns \nothing;
    ensures 0 <= \result <= RAND_MAX;
*/
int rand(void);

/*@ terminates \true; exits \false;
    assigns \nothing;
*/
void srand(unsigned seed);

/*@ requires is_string(s);
    terminates \true; exits \false;
    assigns \nothing;
*/
int atoi(const char *s);

/*@ requires is_string(s);
    terminates \true; exits \false;
    assigns \nothing;
*/
long atol(const char *s);

/*@ requires is_string(s);
    terminates \true; exits \false;
    assigns \nothing;
*/
long long atoll(const char *s);

double atof(const char *s);
long strtol(const char *restrict s, char **restrict end, int base);
long long strtoll(const char *restrict s, char **restrict end, int base);
unsigned long strtoul(const char *restrict s, char **restrict end, int base);
unsigned long long strtoull(const char *restrict s, char **restrict end, int base);
double strtod(const char *restrict s, char **restrict end);

char *getenv(const char *name);
void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *));
void *bsearch(const void *key, const void *base, size_t count, size_t size, int (*compare)(const void *, const void *));
