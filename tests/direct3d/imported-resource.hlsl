// compile(dxil): -T lib_6_x
void choose(out Texture2D<float> image);

export float first() {
    Texture2D<float> image;
    choose(image); // error: getting a resource from another library through a parameter is not supported
    return image[uint2(0, 0)];
}
