// Calls of POSIX.
#pragma once

#include <bits/null.h>
#include <bits/posix.h>
#include <bits/seek.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

_Noreturn void _exit(int status);

/*@ terminates \true; exits \false;
    assigns \nothing;
*/
unsigned sleep(unsigned seconds);
