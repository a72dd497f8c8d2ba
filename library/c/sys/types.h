// The types of POSIX.
#pragma once

#include <bits/intn.h>
#include <bits/posix.h>
#include <bits/size.h>
#include <bits/time.h>

typedef int pid_t;
typedef unsigned uid_t;
typedef unsigned gid_t;
typedef unsigned mode_t;
