// What many headers share.
#pragma once

typedef unsigned long size_t;
