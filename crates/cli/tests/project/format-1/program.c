/* A program for the header that version 0.1.0 generated. It is a stored sample: do not edit it. */
#include <stdio.h>

#include "shaders.h"

int main(void) {
    const hlslc_shader *pixel = shaders_find("scene.pixel.SHADOWS-1.QUALITY-2");
    const hlslc_shader *vertex = &shaders_scene_vertex_quality_1_shader;
    shaders_scene_fast_clear_Frame frame;
    int count = 0;
    while (shaders_all()[count]) {
        count++;
    }
    frame.lights[1].flags = shaders_scene_fast_clear_THREAD_GROUP_SIZE_Y;
    printf("%d %s %#x %u %s %u ", count, pixel->entry_point, pixel->code[0], pixel->binding_count,
           vertex->vertex_inputs[0].semantic, vertex->stages);
    printf("%u %u %u %u", (unsigned)sizeof frame, frame.lights[1].flags, shaders_scene_fast_clear_BINDING_VISIBLE,
           shaders_scene_pixel_quality_1_dxil_BINDING_ALBEDO);
    return 0;
}
