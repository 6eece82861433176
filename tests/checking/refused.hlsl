// compile: -T cs_6_0
static int none[0];
static int cells[2];

enum Axis { X, Y, Z };
int stride(Axis axis) {
    switch (axis) {
    case X: return 1;
    case Y: return 2;
    }
} // error: control can reach the end of 'stride' without returning a value

struct Light {
    const float range;                      // error: 'const' is not allowed on a field
    linear float reach() { return range; } // error: 'linear' is not allowed on a method
};

template <int N> void sized() {
    int cells[N]; // error: an array's length must be from 1
}
template void sized<-1>();

void share(groupshared int cell) {}

auto later();
int next();

[numthreads(1, 1, 1)]
void main() {
    none[next()] = 1;              // error: an array of length 0 can be declared, but not used
    cells[2] = 1;                  // error: the index 2 is out of range for 'int[2]'
    __decltype(cells[0]) cell = 1; // error: a variable cannot be a reference
    later();                       // error: 'later' returns 'auto', so it cannot be called before
    share(cells[0]);               // error: a groupshared parameter needs a groupshared argument
}
int next() { return 0; }
auto later() { return 1; }
