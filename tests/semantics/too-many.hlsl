// compile: -T vs_6_0
struct Pair { Texture2D first, second; };
Pair Pairs[40000]; // error: more than 65536 resources

struct Vertex { float value : VALUE; };
void main(Vertex vertices[5000]) {} // error: more than 1024 inputs and outputs
