// Hands a generated parser to the `tree-sitter` package. The few Node-API functions are declared here, so no headers are needed.
// GRAMMAR, given on the command line, is the name of its entry point.
#include <stdint.h>

typedef struct { uint64_t lower, upper; } type_tag;
int napi_create_external(void *env, void *data, void *finalize, void *hint, void **result);
int napi_type_tag_object(void *env, void *object, const type_tag *tag);
int napi_set_named_property(void *env, void *object, const char *name, void *value);
void *GRAMMAR(void);

// The package accepts only a value that is marked with this number.
static const type_tag LANGUAGE = {0x8AF2E5212AD58ABF, 0xD5006CAD83ABBA16};

void *napi_register_module_v1(void *env, void *exports) {
  void *language;
  napi_create_external(env, GRAMMAR(), 0, 0, &language);
  napi_type_tag_object(env, language, &LANGUAGE);
  napi_set_named_property(env, exports, "language", language);
  return exports;
}
