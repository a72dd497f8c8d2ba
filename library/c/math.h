// A function that uses floating point is unsupported. These let the rest of its file be read.
#pragma once

#define HUGE_VAL (__builtin_huge_val())
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))

#if defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _XOPEN_SOURCE || !(defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE || defined _POSIX_SOURCE || defined _ISOC99_SOURCE || defined _ISOC11_SOURCE)
#define M_E 2.7182818284590452354
#define M_PI 3.14159265358979323846
#endif

double sqrt(double x);
double exp(double x);
double log(double x);
double log2(double x);
double log10(double x);
double sin(double x);
double cos(double x);
double tan(double x);
double atan(double x);
double fabs(double x);
double floor(double x);
double ceil(double x);
double round(double x);
double pow(double x, double y);
double fmod(double x, double y);
double atan2(double x, double y);
double fmin(double x, double y);
double fmax(double x, double y);
