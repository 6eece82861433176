/* hlslc: compiles HLSL to SPIR-V or DXIL. Link to libhlslc_c.
 *
 * Text is UTF-8. The library reads and writes no files and has no global state. A shader is
 * compiled on the caller's thread, with a stack that the library reserves. */
#ifndef HLSLC_H
#define HLSLC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hlslc_compiler hlslc_compiler;
typedef struct hlslc_result hlslc_result;
typedef struct hlslc_file hlslc_file;

/* Asked for the file at one path, which has '/' between its parts; the compiler does the searching. If there is
 * one, it calls hlslc_file_set before it returns. It runs on the threads that call hlslc_compile, perhaps on
 * several at once, and must not throw or jump out. */
typedef void (*hlslc_include_callback)(void *user_data, const char *path, hlslc_file *file);

/* Copies the file's bytes: UTF-8, or UTF-16 with a byte-order mark. */
void hlslc_file_set(hlslc_file *file, const void *bytes, size_t size);

/* A compiler remembers the files that it was given, and shares work between shaders that start alike. Any number of
 * threads may use it at once. With a null callback no file can be included. */
hlslc_compiler *hlslc_compiler_new(hlslc_include_callback include, void *user_data);
/* After this the callback is asked again, so that changes to files are seen. */
void hlslc_compiler_forget_files(const hlslc_compiler *compiler);
/* Does nothing with null. Results stay valid. */
void hlslc_compiler_free(hlslc_compiler *compiler);

/* What hlslc_compile makes besides the object. */
enum {
    HLSLC_WANT_REFLECTION = 1,
    HLSLC_WANT_LISTING = 2
};

/* Compiles the source with DXC's arguments, such as {"-T", "ps_6_0", "-spirv"}, which name no input and no output.
 * The name is the source's path, for messages and for the files that it includes. Never returns null. */
hlslc_result *hlslc_compile(const hlslc_compiler *compiler, const char *name, const void *source, size_t source_size,
                            const char *const *arguments, size_t argument_count, unsigned wants);

typedef enum hlslc_status {
    HLSLC_OK = 0,
    HLSLC_SHADER_ERROR = 1,
    HLSLC_ARGUMENT_ERROR = 2,
    HLSLC_INTERNAL_ERROR = 3
} hlslc_status;

hlslc_status hlslc_result_status(const hlslc_result *result);

/* What the following return lives as long as the result. */

/* The SPIR-V module or the DXIL container, aligned to four bytes; null, with size 0, if there is none. */
const void *hlslc_result_object(const hlslc_result *result, size_t *size);
/* A container with a DXIL shader's root signature; null, with size 0, if it has none. */
const void *hlslc_result_root_signature(const hlslc_result *result, size_t *size);
/* A DXIL shader's PDB, which -Zi and -Zs make, and the name by which a debugger looks for it; otherwise null. */
const void *hlslc_result_pdb(const hlslc_result *result, size_t *size);
const char *hlslc_result_pdb_name(const hlslc_result *result);
/* The 16 bytes of a DXIL shader's hash, or null. */
const unsigned char *hlslc_result_hash(const hlslc_result *result);
/* Errors and warnings, in the form that -fdiagnostics-format= names. Empty if there are none. */
const char *hlslc_result_messages(const hlslc_result *result);
/* The reflection JSON, or null. */
const char *hlslc_result_reflection(const hlslc_result *result);
/* The listing, or what -P or --emit prints, or null. */
const char *hlslc_result_text(const hlslc_result *result);
/* The source's name at index 0, then each included file, then null. */
const char *hlslc_result_dependency(const hlslc_result *result, size_t index);

/* Does nothing with null. */
void hlslc_result_free(hlslc_result *result);

const char *hlslc_version(void);

#ifdef __cplusplus
}
#endif

#endif
