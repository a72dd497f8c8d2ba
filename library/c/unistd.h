// Calls of POSIX.
#pragma once

#include <bits/null.h>
#include <bits/posix.h>
#include <bits/seek.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

_Noreturn void _exit(int status);

/*@ assigns \nothing; */
unsigned sleep(unsigned seconds);
