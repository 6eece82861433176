// compile: -T ps_6_0
Texture2D<float> Mask;
static Texture2D<float> chosen = Mask;

[noinline] float fetch(Texture2D<float> image) { return image.Load(0); } // warning: because it takes or returns a resource
[noinline] float fetchChosen() { return chosen.Load(1); } // warning: because it uses a static that holds a resource
[noinline] void cut(float alpha) { clip(alpha); } // warning: what only an entry point's own function can

[noinline] float main() : SV_Target {
    cut(fetch(Mask));
    return fetchChosen();
}
// absent(spirv): OpFunctionCall
