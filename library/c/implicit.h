// What a program may use without including its header, unless it declares the name itself.

#include <alloca.h>
#include <bits/helpers.h>
#include <bits/strings.h>
#include <ctype.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#undef bool
typedef _Bool bool;
