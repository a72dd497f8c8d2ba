// Input and output. Krait itself knows `printf`, `scanf`, `puts` and their kin on the standard streams.
// It refuses a call of any other function that has no contract here.
#pragma once

#include <bits/null.h>
#include <bits/seek.h>

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16

typedef struct _IO_FILE FILE;

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int printf(const char *restrict format, ...);
int fprintf(FILE *restrict stream, const char *restrict format, ...);
int sprintf(char *restrict s, const char *restrict format, ...);
int snprintf(char *restrict s, size_t n, const char *restrict format, ...);
int scanf(const char *restrict format, ...);
int fscanf(FILE *restrict stream, const char *restrict format, ...);
int sscanf(const char *restrict s, const char *restrict format, ...);

int putchar(int c);
int puts(const char *s);
int fputc(int c, FILE *stream);
int fputs(const char *restrict s, FILE *restrict stream);
void perror(const char *s);

/*@ terminates \true; exits \false;
    assigns \nothing;
    ensures EOF <= \result <= 255;
*/
int getchar(void);

int fgetc(FILE *stream);

/*@ requires stream == stdin;
    requires n > 0 && \valid(s + (0 .. n - 1));
    terminates \true; exits \false;
    assigns s[0 .. n - 1];
    ensures \result == \null || (\result == s && strlen(s) < n && is_length(s, strlen(s)));
*/
char *fgets(char *restrict s, int n, FILE *restrict stream);

FILE *fopen(const char *restrict path, const char *restrict mode);
int fclose(FILE *stream);
int fflush(FILE *stream);
size_t fread(void *restrict to, size_t size, size_t count, FILE *restrict stream);
size_t fwrite(const void *restrict from, size_t size, size_t count, FILE *restrict stream);
