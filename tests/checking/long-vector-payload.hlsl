// compile(dxil): -T lib_6_9
struct Weights { vector<float, 8> values; }; // error: cannot hold a vector of more than four components

[shader("raygeneration")]
void main() {
    Weights weights = (Weights)0;
    CallShader(0, weights);
}
