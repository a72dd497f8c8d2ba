// What many headers share.

#include <bits/size.h>

#define NULL ((void *)0)
