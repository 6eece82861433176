/* Calls every function of the header. It is also valid C++. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hlslc.h"

#define CHECK(condition) \
    do { if (!(condition)) { fprintf(stderr, "line %d: %s\n", __LINE__, #condition); exit(1); } } while (0)

static const char SOURCE[] = "#include <tint.hlsli>\nTexture2D image : register(t5);\n"
                             "float4 main() : SV_Target { return image[uint2(0, 0)] * TINT; }";
static const char *const SPIRV[] = {"-T", "ps_6_0", "-I", "absent", "-I", "lib", "-spirv"};

static void include(void *user_data, const char *path, hlslc_file *file) {
    const char *text = *(const char **)user_data;
    if (strcmp(path, "lib/tint.hlsli") == 0) {
        hlslc_file_set(file, text, strlen(text));
    }
}

static hlslc_result *compile(const hlslc_compiler *compiler, size_t argument_count, unsigned wants) {
    return hlslc_compile(compiler, "a.hlsl", SOURCE, strlen(SOURCE), SPIRV, argument_count, wants);
}

static void *compile_dxil(void *compiler) {
    return compile((const hlslc_compiler *)compiler, 6, 0);
}

static void check_failure(hlslc_result *result, hlslc_status status, const char *message) {
    size_t size = 1;
    CHECK(hlslc_result_status(result) == status);
    CHECK(strstr(hlslc_result_messages(result), message));
    CHECK(!hlslc_result_object(result, &size) && size == 0);
    hlslc_result_free(result);
}

static void check_side_products(const hlslc_compiler *compiler) {
    const char *source = "[RootSignature(\"\")] void main() {}";
    const char *arguments[] = {"-T", "ps_6_0", "-Zi", "-Fd", "a.pdb"};
    hlslc_result *result = hlslc_compile(compiler, "a.hlsl", source, strlen(source), arguments, 5, 0);
    size_t size;
    CHECK(memcmp(hlslc_result_root_signature(result, &size), "DXBC", 4) == 0 && size > 32);
    CHECK(memcmp(hlslc_result_pdb(result, &size), "Microsoft", 9) == 0 && size > 512);
    CHECK(strcmp(hlslc_result_pdb_name(result), "a.pdb") == 0 && hlslc_result_hash(result));
    hlslc_result_free(result);
}

int main(void) {
    const char *header = "#define TINT 0.25";
    hlslc_compiler *compiler = hlslc_compiler_new(include, &header);
    hlslc_compiler *bare = hlslc_compiler_new(NULL, NULL);
    hlslc_result *result = compile(compiler, 7, HLSLC_WANT_REFLECTION | HLSLC_WANT_LISTING);
    pthread_t threads[4];
    size_t size;
    const uint32_t *code = (const uint32_t *)hlslc_result_object(result, &size);

    CHECK(hlslc_result_status(result) == HLSLC_OK && !*hlslc_result_messages(result));
    CHECK(size > 20 && code[0] == 0x07230203);
    CHECK(strstr(hlslc_result_reflection(result), "\"binding\": 5"));
    CHECK(strstr(hlslc_result_text(result), "0.25"));
    CHECK(strcmp(hlslc_result_dependency(result, 1), "lib/tint.hlsli") == 0 && !hlslc_result_dependency(result, 2));
    CHECK(!hlslc_result_hash(result) && !hlslc_result_pdb(result, &size) && size == 0);
    hlslc_result_free(result);
    check_side_products(bare);

    for (int i = 0; i < 4; i++) {
        CHECK(pthread_create(&threads[i], NULL, compile_dxil, compiler) == 0);
    }
    for (int i = 0; i < 4; i++) {
        void *joined;
        CHECK(pthread_join(threads[i], &joined) == 0);
        result = (hlslc_result *)joined;
        CHECK(memcmp(hlslc_result_object(result, NULL), "DXBC", 4) == 0);
        CHECK(!hlslc_result_reflection(result) && !hlslc_result_text(result));
        hlslc_result_free(result);
    }

    header = "#define TINT nonsense";
    hlslc_compiler_forget_files(compiler);
    check_failure(compile(compiler, 7, 0), HLSLC_SHADER_ERROR, "a.hlsl:3:57: error");
    check_failure(compile(bare, 7, 0), HLSLC_SHADER_ERROR, "'tint.hlsli' file not found");
    check_failure(compile(compiler, 1, 0), HLSLC_ARGUMENT_ERROR, "a value is missing");
    check_failure(compile(NULL, 7, 0), HLSLC_ARGUMENT_ERROR, "the compiler is null");
    check_failure(hlslc_compile(compiler, "a.hlsl", NULL, 9, SPIRV, 7, 0), HLSLC_ARGUMENT_ERROR, "the source is null");

    hlslc_compiler_free(compiler);
    hlslc_compiler_free(bare);
    hlslc_compiler_free(NULL);
    hlslc_result_free(NULL);
    puts(hlslc_version());
    return 0;
}
