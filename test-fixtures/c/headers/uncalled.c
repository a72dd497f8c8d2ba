// A function whose only caller is a header's, which nothing calls, is verified on its own.
#include "uncalled.h"

//:: error(assert.failed:assertion.false)
void reported(void) { /*@ assert \false; */ }
